@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.Rehearsal
@param String title
@param String tone
@param java.util.List<Rehearsal.Group> groups
@if(!groups.isEmpty())
  <section class="card">
    <header><h2>${title}</h2></header>
    <ul class="steps">
      @for(Rehearsal.Group group : groups)
        <li class="${tone}">
          <i class="dot"></i>
          <div>
            <b>${HumanFormat.sentence(PageFormat.brief(group.summary()))}</b>
            <p class="muted">${HumanFormat.deadLetters(group.count())}, such as <a href="/dead-letters/${group.exampleId()}">${group.exampleId()}</a>@if(group.cause() != null) · cause <code>${group.cause()}</code>@endif</p>
          </div>
        </li>
      @endfor
    </ul>
  </section>
@endif
