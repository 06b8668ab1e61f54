@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.Verdict
@param dev.backstop.triage.VerdictCounts verdicts
@param Selection selection
@param String detail
@param long capped
<div class="tiles">
  <a class="card tile" href="${selection.at("/dead-letters")}">
    <span>Dead letters</span>
    <b>${HumanFormat.number(verdicts.total())}</b>
    <small>${detail}</small>
  </a>
  @for(Verdict verdict : Verdict.values())
    <a class="card tile ${verdict.label()}" href="${selection.with("verdict", verdict.label()).at("/dead-letters")}">
      <span><i class="dot"></i>${PageFormat.heading(verdict.label())}</span>
      <b>${HumanFormat.number(verdicts.of(verdict))}</b>
      <small>${switch (verdict) { case SAFE -> capped == 0 ? "Ready to redrive" : HumanFormat.number(Math.max(0, verdicts.safe() - capped)) + " ready to redrive, " + HumanFormat.number(capped) + " capped"; case NEEDS_FIX -> "Would fail again"; case UNSAFE -> "Could do harm"; }}</small>
    </a>
  @endfor
</div>
