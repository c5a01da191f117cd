// Requests to the server.

const TIMEOUT_MS = 5000;
const csrfToken = document.querySelector("meta[name=csrf-token]").content;

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, options) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`/api/v1/${path}`, { ...options, signal });
  const body = await response.json();
  if (!response.ok) throw new Refusal(response.status, body.error);
  return body;
}

export const get = (path, query) => request(`${path}?${new URLSearchParams(query)}`);

export const post = (path) => request(path, { method: "POST", headers: { "X-CSRFToken": csrfToken } });

export const snapshotAddress = (alert) => `/api/v1/alerts/${alert.id}/snapshot.jpg`;
