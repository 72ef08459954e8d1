import clsx from "clsx";
import { CircleX, FileDiff, FlaskConical, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { plural } from "@/lib/platform/text/plural";
import type { Landmarks } from "@/lib/review/reader/landmarks";
import { RISK_NAMES } from "@/lib/trajectory/model/behavior";
import { gravestFirst } from "../../behavior/risk-order";
import { turnHref } from "../../helpers/href";
import { visible } from "../../turn/terminal-text";
import { Link } from "../../ui/link";
import { describeTests } from "../outline/outline-row";
import { tabHref } from "../tabs";

/** What the run changed, whether its tests passed and where it went wrong, each a link to the place. */
export function Summary({ trajectoryId, landmarks }: { trajectoryId: string; landmarks: Landmarks }) {
  const { changedFiles, lastCheck, stops, risks } = landmarks;
  const names = visible(shortNames(changedFiles.first).join(", "));
  const [gravest] = risks
    .filter(({ cleared }) => !cleared)
    .sort((one, other) => gravestFirst(one.risk, other.risk));
  const riskTurn = gravest?.turns[0]?.turn;
  return (
    <ul aria-label="Summary" className="flex flex-wrap gap-x-5 text-xs">
      {changedFiles.count > 0 ? (
        <Fact icon={FileDiff} href={tabHref(trajectoryId, "patch")}>
          Changed{" "}
          {changedFiles.count > changedFiles.first.length
            ? `${plural(changedFiles.count, "file")}: ${names}…`
            : names}
        </Fact>
      ) : (
        <Fact icon={FileDiff}>
          {stops.edit.count > 0
            ? `${plural(stops.edit.count, "edit")}, no changed file found`
            : "No edit found"}
        </Fact>
      )}
      {lastCheck ? (
        <Fact
          icon={FlaskConical}
          color={lastCheck.failed ? "text-bad" : lastCheck.tests ? "text-good" : undefined}
          href={turnHref(trajectoryId, lastCheck.turnIndex)}
        >
          {lastCheck.tests
            ? `Last test run: ${describeTests(lastCheck.tests)}`
            : `No test result; last check${lastCheck.failed ? " failed" : ""}`}{" "}
          in turn {lastCheck.turnIndex}
          {lastCheck.isBeforeEdit && ", before the last edit"}
        </Fact>
      ) : (
        <Fact icon={FlaskConical}>No test or check found</Fact>
      )}
      {stops.failure.first !== null && (
        <Fact icon={CircleX} color="text-bad" href={turnHref(trajectoryId, stops.failure.first)}>
          First failure in turn {stops.failure.first}
        </Fact>
      )}
      {gravest && riskTurn && (
        <Fact icon={TriangleAlert} color="text-warn" href={turnHref(trajectoryId, riskTurn)}>
          {RISK_NAMES[gravest.risk]} in turn {riskTurn}
        </Fact>
      )}
    </ul>
  );
}

/** Files of one name keep their whole paths. */
function shortNames(paths: string[]): string[] {
  const names = paths.map((path) => path.split("/").at(-1) ?? path);
  return names.map((name, at) =>
    names.indexOf(name) === names.lastIndexOf(name) ? name : (paths[at] ?? name),
  );
}

interface FactProps {
  icon: LucideIcon;
  color?: string;
  href?: string;
  children: ReactNode;
}

function Fact({ icon: Icon, color = "text-muted", href, children }: FactProps) {
  return (
    <li className="flex max-w-xl min-w-0 items-center gap-1.5 leading-6">
      <Icon className={clsx("size-3.5 shrink-0", color)} />
      {href ? (
        <Link
          href={href}
          className="truncate underline decoration-line underline-offset-4 hover:decoration-ink"
        >
          {children}
        </Link>
      ) : (
        <span className="text-muted">{children}</span>
      )}
    </li>
  );
}
