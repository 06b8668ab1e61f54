@import dev.backstop.triage.RedriveOptions
@param PageContext frame
@param java.util.List<String> consumers
@param Selection given
@template.Layout(frame = frame, title = "Plan a reprocess", section = "replays", content = @`
  <div class="narrow stack">
    @template.Stages(1, "reprocess")
    <header class="title">
      <div>
        <h1>Plan a reprocess</h1>
        <p class="muted">Applies finished messages once more, up to the present. It is for a handler that computed a wrong result without failing.</p>
      </div>
    </header>
    @template.RangeForm(frame = frame, path = "/reprocess", consumers = consumers, given = given, needs = @`a live instance of the newest version that reads Kafka, built with <code>reprocessable()</code>`, content = @`
      <div class="trio">
        <label>Since <input name="since" required placeholder="2h, or a date" value="${frame.typed("since", given.get("since"))}"><small>By the records' timestamps, in UTC.</small></label>
        <label>Key <input name="key" placeholder="All" spellcheck="false" value="${frame.typed("key", given.get("key"))}"><small>Only this ordering key.</small></label>
      </div>
      <div class="trio">
        <label>Canary <input type="number" name="canary" min="0" max="${RedriveOptions.MAX_CANARY}" value="${frame.typed("canary", "" + RedriveOptions.defaults().canary())}"><small>These go first. If they fail, it stops.</small></label>
        <label>Rate <input type="number" name="rate" min="0.001" step="any" placeholder="Full speed" value="${frame.typed("rate", "")}"><small>Messages a second, at most.</small></label>
      </div>
      <label class="choice"><input type="checkbox" name="publish" checked="${!frame.typed("publish", "").isEmpty()}"><span>Publish<small>Sends again what the handler publishes, under new ids. Otherwise nothing is published.</small></span></label>
      @template.Signature(frame = frame)
      <div class="actions"><button class="button primary">Continue</button><a class="button" href="/replays">Back</a></div>
    `)
  </div>
`)
