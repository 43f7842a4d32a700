/** Talks to the server, with the CSRF token, and turns each failure into a message fit to show. */

export class RequestError extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(message, status, body = null) {
    super(message);
    this.status = status;
    this.body = body;
  }
}

/** Sends `body` (FormData, or anything that can be JSON) and resolves to the answer's JSON. */
export async function request(url, { method, body, signal, keepalive } = {}) {
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken() };
  if (body !== undefined && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  method ??= body === undefined ? "GET" : "POST";
  let response;
  let text;
  try {
    response = await fetch(url, { method, headers, body, signal, keepalive });
    text = await response.text();
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new RequestError("Evenhand cannot be reached. Check that it is still running.", 0);
  }
  const answer = parsed(text);
  if (!response.ok) throw new RequestError(reason(response, answer), response.status, answer);
  if (text && answer === null && response.redirected) {
    throw new RequestError("You have been logged out. Reload the page to log in.", 401);
  }
  return answer;
}

export const get = (url, options) => request(url, options);
export const post = (url, body = {}, options = {}) => request(url, { ...options, body });

function csrfToken() {
  return document.querySelector('meta[name="csrf-token"]').content;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function reason(response, answer) {
  const detail = answer?.detail;
  if (typeof detail === "string") return detail;
  if (Array.isArray(detail)) return detail.map((problem) => problem.msg).join(" ");
  return `The server answered with error ${response.status}. Try again.`;
}
