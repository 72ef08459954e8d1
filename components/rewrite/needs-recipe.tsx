import { Link } from "../ui/link";

/** In place of a form that cannot be filled in until there is a recipe. */
export function NeedsRecipe() {
  return (
    <p>
      This uses a recipe’s model and price.{" "}
      <Link className="link" href="/rewrite/recipe">
        Make a recipe
      </Link>{" "}
      first.
    </p>
  );
}
