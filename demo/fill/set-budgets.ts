import { LOCAL_ACTOR } from '@/core/access/actor';
import { raiseAlerts } from '@/services/alerts/raise-alerts';
import { setBudget } from '@/services/budgets/budgets';
import { forecastCosts } from '@/services/costs/forecast-costs';

/** The amounts follow the spend, so that on any day of the month one budget is near its limit and one is not. */
export async function setSampleBudgets(): Promise<void> {
  const [tight, roomy] = await Promise.all(
    ['support', 'logistics'].map((team) => forecastCosts(LOCAL_ACTOR, { team })),
  );
  const amounts = { support: (tight?.spent_usd ?? 0) / 0.9, logistics: (roomy?.forecast_usd ?? 0) * 1.5 };
  for (const [team, usd] of Object.entries(amounts)) {
    await setBudget(LOCAL_ACTOR, { team, monthly_usd: Number(usd.toPrecision(2)) || 1 });
  }
  await raiseAlerts(LOCAL_ACTOR);
}
