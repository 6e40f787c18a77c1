// Requests to the command that opened this page. Addresses are relative, so they carry its token.

import "./messages.js";

const STOPPED =
  "fiveshot has stopped, so this was not saved or loaded. All that came before is on disk. " +
  "Run the command again to go on.";

class Problem extends Error {
  name = "Problem";
}

async function request(address, options) {
  const response = await fetch(address, options).catch(() => null);
  // A command that was started anew on the same port has another token.
  if (!response || response.status === 403) throw new Problem(STOPPED);
  if (response.status >= 500) throw new Problem("fiveshot failed at this. Its terminal says why.");
  if (!response.ok) throw new Problem(await response.text());
  return response;
}

export function download(path, question = {}) {
  const given = Object.entries(question).filter(
    ([, value]) => value !== null && value !== undefined,
  );
  return request(`${path}?${new URLSearchParams(given)}`);
}

export const get = async (path, question) => (await download(path, question)).json();

let unsaved = 0;

export async function post(path, content = {}) {
  unsaved += 1;
  try {
    const options = { method: "POST", body: JSON.stringify(content), keepalive: true };
    return await (await request(path, options)).json();
  } finally {
    unsaved -= 1;
  }
}

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
