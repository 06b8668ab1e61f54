@import dev.backstop.cli.text.HumanFormat
@import dev.backstop.cli.text.ReplayWords
@import dev.backstop.triage.*
@param Redrive replay
@param String consequence
<p class="note danger"><b>${replay.state() == Redrive.State.STOPPED ? "It stopped itself." : "Cancelled."}</b> ${HumanFormat.sentence(String.valueOf(replay.stoppedBecause()))} ${consequence}</p>
