@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@import dev.backstop.triage.*
@param PageContext frame
@param Redrive redrive
@param Paging paging
@param Page<Unprocessed> unprocessed = null
@template.Replay(frame = frame, replay = redrive, content = @`
  @if(ReplayWords.endedEarly(redrive))
    @template.EndedEarly(redrive, ReplayWords.LEFT_ON_OLDER)
  @elseif(redrive.state().ended() && redrive.failed() > 0)
    <p class="note danger"><b>${HumanFormat.number(redrive.failed())} of them failed.</b> ${ReplayWords.FAILED_ON_OLDER}</p>
  @elseif(redrive.state().ended())
    <p class="note success"><b>It has reached the present:</b> ${ReplayWords.result(redrive)}.</p>
  @endif
  @if((ReplayWords.endedEarly(redrive) || (redrive.state().ended() && redrive.failed() > 0)) && !frame.readOnly())
    <div class="actions"><a class="button primary" href="${Selection.ALL.with("consumer", redrive.consumer()).with("since", ReplayWords.filterValue(redrive, "since").orElse(null)).at("/reprocess")}">Plan another reprocess</a></div>
  @endif
  <section class="card">
    @template.ReplayProgress(redrive)
    <dl class="facts">
      @template.RedriveFacts(redrive)
      @template.ReplayOrder(redrive)
    </dl>
  </section>
  @if(unprocessed != null)
    @template.Unprocessed(frame, redrive, unprocessed, paging)
  @endif
`)
