"use client";

import { X } from "lucide-react";
import { debounce, parseAsString, useQueryStates } from "nuqs";
import type { CollectionSummary } from "@/lib/trajectory/count-turns";
import type { Selection } from "@/lib/trajectory/selection";
import { Button } from "../ui/button";
import { Input, Select } from "../ui/field";

const NAMES = ["collection", "teacher", "search", "outcome", "review", "ids", "after", "before"] as const;
type Name = (typeof NAMES)[number];

const PARSERS = Object.fromEntries(NAMES.map((name) => [name, parseAsString])) as Record<
  Name,
  typeof parseAsString
>;

const OUTCOMES: Record<NonNullable<Selection["outcome"]>, string> = {
  won: "Won",
  lost: "Lost",
  tied: "Tied",
  resolved: "Resolved",
  unresolved: "Unresolved",
};

const REVIEW_STATES: Record<NonNullable<Selection["review"]>, string> = {
  unwritten: "Has turns to rewrite",
  rewritten: "Has rewrites",
  pending: "Has pending turns",
  flagged: "Has flagged turns",
  approved: "Has approved turns",
  rejected: "Has rejected turns",
  disputed: "Has disputed turns",
};

interface Props {
  selection: Selection;
  collections: CollectionSummary[];
  teachers: string[];
  /** Without this, only collection and teacher can be changed here. */
  all?: boolean;
}

/** The selection lives in the address, so that it can be shared and survives a reload. */
export function SelectionFilters({ selection, collections, teachers, all = false }: Props) {
  const [query, setQuery] = useQueryStates(PARSERS, { shallow: false });
  const filter = (name: Name, value: string): void => {
    const limitUrlUpdates = name === "search" && value ? debounce(300) : undefined;
    void setQuery({ [name]: value || null, after: null, before: null }, { limitUrlUpdates });
  };
  const choice = (name: Name, label: string, any: string, options: Record<string, string>) => {
    const value = query[name] ?? "";
    return (
      <Select
        aria-label={label}
        value={value}
        onChange={({ target }) => filter(name, target.value)}
        className={all ? "max-w-56" : "flex-1 basis-40"}
      >
        <option value="">{any}</option>
        {Object.entries({ ...(value && { [value]: value }), ...options }).map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </Select>
    );
  };
  const named = (names: string[]) => Object.fromEntries(names.map((name) => [name, name]));
  const others = Object.keys(selection).filter((name) => name !== "collection" && name !== "teacher");

  return (
    <div className="flex flex-wrap items-center gap-2">
      {all && (
        <Input
          type="search"
          aria-label="Search"
          placeholder="Search thoughts, commands and output"
          maxLength={200}
          className="w-80"
          value={query.search ?? ""}
          onChange={({ target }) => filter("search", target.value)}
        />
      )}
      {choice("collection", "Collection", "All collections", named(collections.map(({ name }) => name)))}
      {choice("teacher", "Teacher", "All teachers", named(teachers))}
      {all && choice("outcome", "Outcome", "Any outcome", OUTCOMES)}
      {all && choice("review", "Review state", "Any review state", REVIEW_STATES)}
      {(all ? Object.keys(selection) : others).length > 0 && (
        <Button tone="quiet" onClick={() => void setQuery(null)}>
          <X /> {all ? "Clear" : `Narrowed by ${others.join(", ").replace("ids", "trajectory")}`}
        </Button>
      )}
    </div>
  );
}
