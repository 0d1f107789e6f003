// The page's HTTP requests. A refusal becomes an Error that holds the laptop's own sentence.

const PATIENCE_MS = 10000;

export async function post(path, body) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), PATIENCE_MS);
  const request = { method: "POST", body: JSON.stringify(body), signal: timeout.signal };
  const response = await fetch(path, request).catch(() => {
    throw new Error("The laptop does not answer. Check that this phone is on the same Wi-Fi.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
