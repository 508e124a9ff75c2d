import http from "axios";
import { readFile } from "node:fs/promises";
import { log } from "./log.js";

export class Client {
  async load(id) {
    console.log("loading", id);
    return http.get(`/items/${id}`, { headers: { Authorization: await token() } });
  }

  save(item) {
    log(item);
    return http.post("/items", item);
  }
}

const token = () => readFile(".token", "utf8");
