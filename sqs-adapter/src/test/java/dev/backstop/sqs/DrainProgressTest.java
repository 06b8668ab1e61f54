package dev.backstop.sqs;

import static dev.backstop.sqs.DrainProgress.Next.FINISH;
import static dev.backstop.sqs.DrainProgress.Next.GIVE_UP;
import static dev.backstop.sqs.DrainProgress.Next.RECEIVE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DrainProgressTest {
  private final DrainProgress progress = new DrainProgress(50);

  @Test
  void finishesWhenRepliesAndCountAgreeThreeTimesRunning() {
    assertThat(progress.afterEmptyReply(0, ofSeconds(1))).isEqualTo(RECEIVE);
    assertThat(progress.afterEmptyReply(0, ofSeconds(2))).isEqualTo(RECEIVE);
    assertThat(progress.afterEmptyReply(7, ofSeconds(3))).isEqualTo(RECEIVE);
    assertThat(progress.afterEmptyReply(0, ofSeconds(4))).isEqualTo(RECEIVE);
    assertThat(progress.afterEmptyReply(0, ofSeconds(5))).isEqualTo(RECEIVE);
    assertThat(progress.afterEmptyReply(0, ofSeconds(6))).isEqualTo(FINISH);
  }

  @Test
  void neverCallsItFinishedWhileSqsCountsMessages() {
    assertThat(progress.afterMessages(10, ofSeconds(100))).isEqualTo(RECEIVE);
    assertThat(progress.afterEmptyReply(40, ofSeconds(190))).isEqualTo(RECEIVE);
    assertThat(progress.afterEmptyReply(40, ofSeconds(191))).isEqualTo(GIVE_UP);
  }

  @Test
  void aTrickleOfNewMessagesEndsOnceTheCountIsSure() {
    assertThat(progress.afterMessages(1, ofSeconds(61))).isEqualTo(RECEIVE);
    assertThat(progress.afterEmptyReply(0, ofSeconds(62))).isEqualTo(FINISH);
  }

  @Test
  void aFloodOfNewMessagesEndsWellPastTheFirstCount() {
    assertThat(progress.afterMessages(10_049, ofSeconds(1))).isEqualTo(RECEIVE);
    assertThat(progress.afterMessages(1, ofSeconds(2))).isEqualTo(FINISH);
  }
}
