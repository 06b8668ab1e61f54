@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.spi.UnusableResult
@import dev.backstop.triage.*
@param PageContext frame
@param Details details
@param String shown
<section class="card" id="steps">
  <header><h2>At-most-once steps</h2></header>
  @for(Details.Step step : details.steps())
    !{String action = Selection.ALL.with("step", step.name()).at("/dead-letters/" + details.deadLetter().id() + "/resolve");}
    !{PageContext form = frame.typed("about", step.name()).equals(step.name()) ? frame : frame.untyped();}
    <div class="body">
      <p>
        <code class="strong">${step.name()}</code>
        <span class="badge ${step.inDoubt() ? "unsafe" : "safe"}">${step.inDoubt() ? "In doubt" : "Happened"}</span>
      </p>
      <p class="muted">Begun ${HumanFormat.time(step.startedAt())} on ${step.instance()}.</p>
      @if(step.inDoubt() && !frame.readOnly())
        <form class="fields" method="post" action="${action}">
          <input type="hidden" name="shown" value="${shown}">
          <input type="hidden" name="about" value="${step.name()}">
          <fieldset>
            <legend>Ask the other system. Did this call happen?</legend>
            <label class="choice"><input type="radio" name="outcome" value="happened" required checked="${form.typed("outcome", "").equals("happened")}"><span>It happened<small>A redrive goes on after this step.</small></span></label>
            <label class="choice"><input type="radio" name="outcome" value="not-happened" checked="${form.typed("outcome", "").equals("not-happened")}"><span>It did not happen<small>A redrive makes the call again.</small></span></label>
          </fieldset>
          <label class="if-happened">Result <textarea name="result" rows="2" spellcheck="false">${form.typed("result", "")}</textarea><small>What the step returns to the handler, as JSON, such as <code>"rcpt-81"</code> with its quotes. Leave it empty only if the step returns nothing.</small></label>
          @template.Signature(form, "How do you know?")
          <div class="actions"><button class="button primary">Resolve the step</button></div>
        </form>
      @elseif(!frame.readOnly())
        !{boolean unusable = !details.obstacles().isEmpty() && UnusableResult.isIn(details.deadLetter().reason(), step.name());}
        <details open="${unusable || !form.typed("outcome", "").isEmpty()}">
          <summary>Correct the result</summary>
          <form class="fields" method="post" action="${action}">
            <input type="hidden" name="shown" value="${shown}">
            <input type="hidden" name="about" value="${step.name()}">
            <input type="hidden" name="outcome" value="happened">
            <label>Result
              <textarea name="result" rows="2" spellcheck="false" required>${form.typed("result", "")}</textarea>
              <small>As JSON. @if(step.resultJson() == null)None is recorded.@else It replaces <a href="/dead-letters/${details.deadLetter().id()}/payload#payload">the recorded one</a>.@endif The call is not made again.</small>
            </label>
            @template.Signature(form, "Where is the right result from?")
            <div class="actions"><button class="button primary">Replace the result</button></div>
          </form>
        </details>
      @endif
    </div>
  @endfor
</section>
