import { NextResponse, type NextRequest } from "next/server";
import { reasonToRefuse } from "@/lib/platform/auth/own-site";

/** It lets nobody in: each page, action and route checks for itself. */
export function proxy(request: NextRequest): Response {
  const refusal = reasonToRefuse(request.headers);
  if (refusal) return new Response(refusal, { status: 403 });
  const { pathname, search } = request.nextUrl;
  if (!canDecode(pathname)) return refuseMalformed(pathname);
  if (/^\/(api|_next\/static)\//.test(pathname)) return NextResponse.next();

  const nonce = btoa(crypto.randomUUID());
  const policy = contentSecurityPolicy(nonce);
  const headers = new Headers(request.headers);
  // Next reads its scripts' nonce from the request's policy.
  headers.set("content-security-policy", policy);
  headers.set("x-filmroom-nonce", nonce);
  headers.set("x-filmroom-path", pathname + search);
  // Next refuses an action whose Origin is not the host that it sees, and a TLS proxy may have changed that host.
  const origin = request.headers.get("origin");
  if (origin) headers.set("x-forwarded-host", new URL(origin).host);
  return NextResponse.next({ request: { headers }, headers: { "content-security-policy": policy } });
}

function canDecode(pathname: string): boolean {
  try {
    decodeURIComponent(pathname);
    return true;
  } catch {
    return false;
  }
}

/** Next would answer 500 wherever the path has a parameter. */
function refuseMalformed(pathname: string): Response {
  const message = "The path is not percent-encoded UTF-8. Write a % of your own as %25.";
  return pathname.startsWith("/api/")
    ? Response.json({ error: { code: "invalid", message } }, { status: 400 })
    : new Response(message, { status: 400 });
}

function contentSecurityPolicy(nonce: string): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : ""}`,
    // Charts, highlighting and popovers set styles on their elements.
    "style-src 'self' 'unsafe-inline'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

// Next silently cuts a body that passes through here to 10 MB. So routes are left out, unless their path has a % that
// does not stand for an ASCII character, which no upload's has.
export const config = { matcher: ["/((?!api/|_next/static/).*)", "/(.*%(?![0-7][0-9A-Fa-f]).*)"] };
