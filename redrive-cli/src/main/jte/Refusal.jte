@param PageContext frame
@param ErrorPageException refusal
@template.Layout(frame = frame, title = refusal.title(), content = @`
  <section class="card empty narrow">
    <p class="eyebrow">Error ${refusal.status().getCode()}</p>
    <h1>${refusal.title()}</h1>
    <p>${refusal.getMessage()}</p>
    <div class="actions">
      <button type="button" class="button" data-back hidden>Go back</button>
      <a class="button" href="/">Overview</a>
    </div>
  </section>
`)
