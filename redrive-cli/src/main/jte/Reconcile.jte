@param PageContext frame
@param java.util.List<String> consumers
@param Selection given
@param boolean repair
@template.Layout(frame = frame, title = "Reconcile", section = "replays", content = @`
  <div class="narrow stack">
    <header class="title">
      <div>
        <h1>Reconcile</h1>
        <p class="muted">An instance reads a range of its Kafka topics again, and accounts for every record. No handler runs.</p>
      </div>
    </header>
    @template.RangeForm(frame = frame, path = "/reconcile", consumers = consumers, given = given, needs = @`a live instance that reads Kafka`, content = @`
      <div class="trio">
        <label>Since <input name="since" required placeholder="2h, or a date" value="${frame.typed("since", given.get("since"))}"><small>By the records' timestamps, in UTC.</small></label>
        <label>Until <input name="until" placeholder="Now" value="${frame.typed("until", given.get("until"))}"></label>
      </div>
      <label class="choice"><input type="checkbox" name="repair" checked="${repair || !frame.typed("repair", "").isEmpty()}"><span>Repair<small>Stores the missing records as dead letters, which need approval before a redrive.</small></span></label>
      @template.Signature(frame, "What is this to check?")
      <div class="actions"><button class="button primary">Start the reconciliation</button><a class="button" href="/replays">Back</a></div>
    `)
  </div>
`)
