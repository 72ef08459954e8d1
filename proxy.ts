import { isFromThisMachine } from "@/lib/platform/auth/same-machine";

export function proxy(request: Request): Response | undefined {
  if (!isFromThisMachine(request.headers))
    return new Response("Filmroom answers only on localhost.", { status: 403 });
}

// Routes check for themselves, because Next silently cuts a body that passes through here to 10 MB.
export const config = { matcher: "/((?!api/|_next/static/).*)" };
