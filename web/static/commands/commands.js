// The cameras that take commands, kept in step with the server.

import { follow } from "../alarm/feed.js";
import { arrange, byId, reuse, setText } from "../dom.js";
import { followPictures } from "../wall/pictures.js";
import { timeZone } from "../words.js";
import { Post } from "./post.js";

let posts = new Map();

follow(({ cameras, loss }) => {
  if (!cameras) return;
  const commanding = cameras.filter(({ commands }) => commands);
  posts = reuse(posts, commanding, ({ id }) => id, (camera) => new Post(camera.id));
  for (const camera of commanding) posts.get(camera.id).update(camera, Boolean(loss));
  arrange(byId("posts"), [...posts.values()].map(({ element }) => element));
  byId("no-posts").hidden = posts.size > 0;
});

followPictures(
  () => [...posts.keys()],
  (previews) => Promise.all(previews.map((preview) => posts.get(preview.camera)?.tile.show(preview))),
);
setText(byId("zone"), timeZone);
