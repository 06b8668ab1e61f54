@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@param PageContext frame
@param Details details
<section class="card" id="steps">
  <header><h2>At-most-once steps</h2></header>
  @for(Details.Step step : details.steps())
    <div class="body">
      <p>
        <code class="strong">${step.name()}</code>
        <span class="badge ${step.inDoubt() ? "unsafe" : "safe"}">${step.inDoubt() ? "In doubt" : "Happened"}</span>
      </p>
      <p class="muted">Begun ${HumanFormat.time(step.startedAt())} on ${step.instance()}.</p>
      @if(step.inDoubt() && !frame.readOnly())
        <form class="fields" method="post" action="${Selection.ALL.with("step", step.name()).at("/dead-letters/" + details.deadLetter().id() + "/resolve")}">
          <fieldset>
            <legend>Ask the other system. Did this call happen?</legend>
            <label class="choice"><input type="radio" name="outcome" value="happened" required><span>It happened<small>A redrive goes on after this step.</small></span></label>
            <label class="choice"><input type="radio" name="outcome" value="not-happened"><span>It did not happen<small>A redrive makes the call again.</small></span></label>
          </fieldset>
          <label class="if-happened">Result <textarea name="result" rows="2" spellcheck="false"></textarea><small>What the step returns to the handler, as JSON. Leave it empty if it returns nothing.</small></label>
          @template.Signature(frame, "How do you know?")
          <div class="actions"><button class="button primary">Resolve the step</button></div>
        </form>
      @endif
    </div>
  @endfor
</section>
