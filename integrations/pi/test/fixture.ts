export const FILES = {
  "src/api.js": `import axios from "axios";

export function loadUser(id) {
  console.log("loading", id);
  return axios.get("/users/" + id);
}
`,
  "src/page.js": `import { loadUser } from "./api.js";

export function render(id) {
  console.log(id);
  console.log("rendered");
  return loadUser(id); // not console.log(this)
}
`,
  "tool.ts": "console.log(1);\n",
  "notes.txt": "one\ntwo\nthree\n",
};

export function formatPatchBlock(path: string, search: string, replace: string): string {
  return `${path}\n<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE\n`;
}
