import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ButtonLink } from "../ui/button";

export function Pager({
  previous,
  next,
  children,
}: {
  previous: string | false;
  next: string | false;
  children: ReactNode;
}) {
  const step = (target: string | false, label: ReactNode) =>
    target ? <ButtonLink href={target}>{label}</ButtonLink> : <Button disabled>{label}</Button>;
  return (
    <div className="flex items-center gap-2">
      <span className="mr-auto text-muted">{children}</span>
      {step(
        previous,
        <>
          <ChevronLeft /> Previous
        </>,
      )}
      {step(
        next,
        <>
          Next <ChevronRight />
        </>,
      )}
    </div>
  );
}
