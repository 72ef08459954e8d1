import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function Forbidden() {
  return (
    <EmptyState
      title="Your role does not open this page"
      actions={<ButtonLink href="/">Go to the overview</ButtonLink>}
    >
      An admin can change your role, on the People page.
    </EmptyState>
  );
}
