import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound() {
  return (
    <EmptyState
      title="There is nothing at this address"
      actions={<ButtonLink href="/">Go to the overview</ButtonLink>}
    >
      What it pointed to may have been deleted.
    </EmptyState>
  );
}
