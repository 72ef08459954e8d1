import { CoefficientsForm } from "@/components/settings/coefficients-form";
import { Profiles } from "@/components/settings/profiles";
import { StaleScores } from "@/components/settings/stale-scores";
import { Page } from "@/components/ui/page";
import { BUILT_IN_PROFILES } from "@/lib/behavior/profile";
import { countStaleScores } from "@/lib/behavior/read-behavior";
import { loadScoring } from "@/lib/behavior/settings";

export const metadata = { title: "Settings" };

export default async function SettingsPage() {
  const [{ coefficients, profiles }, stale] = await Promise.all([loadScoring(), countStaleScores()]);
  return (
    <Page title="Settings" width="narrow">
      {stale > 0 && <StaleScores count={stale} />}
      <CoefficientsForm coefficients={coefficients} />
      <Profiles own={profiles} builtIn={Object.values(BUILT_IN_PROFILES)} />
    </Page>
  );
}
