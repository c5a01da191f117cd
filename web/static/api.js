// Requests to the server. Paths are relative to /api/v1/.

const TIMEOUT_MS = 10_000;
const ROLES = ["viewer", "operator", "admin"];

const meta = (name) => document.querySelector(`meta[name=${name}]`);

export const user = { name: meta("user-name").content, role: meta("user-role").content };

export const may = (role) => ROLES.indexOf(user.role) >= ROLES.indexOf(role);

export const csrfToken = () => meta("csrf-token").content;

/** The server answered, and said no. `fields` says what is wrong with which input. */
export class Refusal extends Error {
  constructor(status, message, fields = {}) {
    super(message);
    this.status = status;
    this.fields = fields;
  }
}

/** A sentence about a failed request. */
export const explain = (error) =>
  error instanceof Refusal ? error.message : "The server did not answer. Try again.";

/** Empty values are left out of the query. */
export function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return `/api/v1/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export const snapshotAddress = (alert) => address(`alerts/${alert.id}/snapshot.jpg`);

// Each takes `{ signal, timeoutMs }` last, and gives parsed JSON, a Blob, or null for no content.
export const get = (path, query, options) => request("GET", address(path, query), undefined, options);
export const post = (path, body, options) => request("POST", address(path), body, options);
export const put = (path, body, options) => request("PUT", address(path), body, options);
export const patch = (path, body, options) => request("PATCH", address(path), body, options);
export const remove = (path, options) => request("DELETE", address(path), undefined, options);

async function request(method, url, body, { signal, timeoutMs = TIMEOUT_MS, retried = false } = {}) {
  const response = await fetch(url, {
    method,
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), signal].filter(Boolean)),
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (response.status === 204) return null;
  if (response.ok) return isJson ? response.json() : response.blob();
  // A proxy's own error page is not JSON.
  const refusal = isJson ? await response.json() : { error: `The server answered ${response.status}.` };
  if (refusal.csrf_token && !retried) {
    useCsrfToken(refusal.csrf_token);
    return request(method, url, body, { signal, timeoutMs, retried: true });
  }
  throw new Refusal(response.status, refusal.error, refusal.fields);
}

function useCsrfToken(token) {
  meta("csrf-token").content = token;
  for (const input of document.querySelectorAll("input[name=csrf_token]")) input.value = token;
}
