import { useRouter } from "next/navigation";
import { useCallback } from "react";

/** Reads the review page afresh at an address. `router.push` would not, for one that it has already loaded. */
export function useReopen(): (address: string) => void {
  const router = useRouter();
  return useCallback(
    (address) => {
      window.history.replaceState(null, "", address);
      router.refresh();
    },
    [router],
  );
}
