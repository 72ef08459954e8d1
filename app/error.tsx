"use client";

import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function ErrorPage() {
  return (
    <EmptyState
      title="This page could not be loaded"
      actions={<Button onClick={() => location.reload()}>Try again</Button>}
    >
      Filmroom or its database may have stopped. The terminal that runs it shows the cause.
    </EmptyState>
  );
}
