// Asking the server.

import { href } from "./route.js";

async function ask(path, options) {
  let reply;
  try {
    reply = await fetch(`/api/${path}`, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Start it again with `logosdb serve`.");
  }
  if (reply.ok) return reply;
  const told = await reply.json().catch(() => ({}));
  throw new Error(told.error ?? `The server failed with status ${reply.status}.`);
}

const sending = (body, signal) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
  signal,
});

// JavaScript would round a whole number of more than 53 bits.
const exactly = (key, value, context) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source)
    ? context.source
    : value;

export const get = async (path, query, signal) => (await ask(href(path, query), { signal })).json();
export const getText = async (path, query, signal) =>
  (await ask(href(path, query), { signal })).text();
export const getBlob = async (path, query) => (await ask(href(path, query))).blob();
export const post = async (path, body, signal) =>
  JSON.parse(await (await ask(path, sending(body, signal))).text(), exactly);
export const postForBlob = async (path, body) => (await ask(path, sending(body))).blob();
