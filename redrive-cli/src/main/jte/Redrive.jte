@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.triage.*
@param PageContext frame
@param Redrive redrive
@param Paging paging
@param Page<Unprocessed> unprocessed = null
!{Selection ofConsumer = Selection.ALL.with("consumer", redrive.consumer());}
@template.Replay(frame = frame, replay = redrive, content = @`
  @if(redrive.state() == Redrive.State.STOPPED)
    <p class="note danger"><b>It stopped itself.</b> ${HumanFormat.sentence(String.valueOf(redrive.stoppedBecause()))} <a href="${ofConsumer.at("/causes")}">See the causes</a></p>
  @elseif(redrive.state() == Redrive.State.CANCELLED)
    <p class="note"><b>Cancelled.</b> ${HumanFormat.sentence(String.valueOf(redrive.stoppedBecause()))} The pending ones are still dead letters.</p>
  @elseif(redrive.state().ended() && redrive.processed() == redrive.total())
    <p class="note success"><b>Every message was processed.</b> <a href="/">Back to the overview</a></p>
  @elseif(redrive.state().ended())
    <p class="note warning"><b>${HumanFormat.number(redrive.total() - redrive.processed())} of them failed again or were skipped.</b> <a href="${ofConsumer.at("/causes")}">See the causes</a></p>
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
