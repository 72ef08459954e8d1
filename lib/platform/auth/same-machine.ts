export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/**
 * With no logins, the guard is that a request comes from this machine and not from some other site open in the same
 * browser. The Host test stops DNS rebinding, and the Origin test stops cross-site posts.
 */
export function isFromThisMachine(headers: Headers): boolean {
  const host = headers.get("host") ?? "";
  const origin = headers.get("origin");
  if (!isLoopback(host.replace(/:\d+$/, ""))) return false;
  return origin === null || origin === `http://${host}`;
}
