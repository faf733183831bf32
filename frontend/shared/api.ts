/** Calls to the JSON API. A failure throws an ApiError whose message is meant for the person. */

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

const RETRY_MS = [300, 1500];
/** The Date header has only whole seconds, so a smaller difference says nothing. */
const LEAST_SKEW_MS = 3000;

let skew = 0;

/** The time by the server's clock, which is the one that deadlines follow. */
export const serverNow = (): number => Date.now() + skew;

/** `path` follows /api/v1/. A request that gets no answer is sent again under the same idempotency key. */
export async function api<T = void>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const isForm = body instanceof FormData;
  const request: RequestInit = {
    method,
    signal,
    body: isForm || body === undefined ? (body as FormData | undefined) : JSON.stringify(body),
    headers: {
      "X-CSRFToken": document.querySelector<HTMLMetaElement>("meta[name=csrf-token]")?.content ?? "",
      "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-"),
      ...(isForm ? {} : { "Content-Type": "application/json" }),
    },
  };
  const response = await send(`/api/v1/${path}`, request);
  const ahead = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  skew = Math.abs(ahead) > LEAST_SKEW_MS ? ahead : 0;
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new ApiError(answer?.detail ?? `The server answered ${response.status}.`, response.status);
  return answer;
}

async function send(url: string, request: RequestInit): Promise<Response> {
  for (const wait of [...RETRY_MS, null]) {
    try {
      const response = await fetch(url, request);
      if (response.status !== 503 || !wait) return response;
    } catch (error) {
      if (request.signal?.aborted) throw error;
    }
    if (wait) await new Promise((resume) => setTimeout(resume, wait));
  }
  throw new ApiError("The server cannot be reached. Nothing you typed is lost; try again.", 0);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
