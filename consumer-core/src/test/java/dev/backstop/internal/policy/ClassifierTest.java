package dev.backstop.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.FailureKind;
import dev.backstop.PermanentException;
import dev.backstop.TransientException;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassifierTest {
  private final Classifier builtIn = new Classifier(List.of());

  @ParameterizedTest
  @CsvSource({
    "40001,TRANSIENT",
    "40P01,TRANSIENT",
    "55P03,TRANSIENT",
    "57014,TRANSIENT",
    "08006,TRANSIENT",
    "23503,UNEXPECTED",
    "42P01,UNEXPECTED",
    "23505,PERMANENT",
    "22003,PERMANENT",
    "54000,PERMANENT"
  })
  void sqlStatesAreFoundUnderWrappers(String state, FailureKind kind) {
    assertThat(
            builtIn.kindOf(
                new RuntimeException(new SQLException("wrapper", new SQLException("", state)))))
        .isEqualTo(kind);
  }

  @Test
  void theOutermostKnownCauseDecidesUnlessARuleDoes() {
    Throwable failure = new PermanentException("gave up", new ConnectException());
    Classifier ruled =
        new Classifier(
            List.of(
                link -> {
                  throw new IllegalStateException("a broken rule is passed over");
                },
                link ->
                    link instanceof IOException
                        ? Optional.of(FailureKind.UNEXPECTED)
                        : Optional.empty()));

    assertThat(builtIn.kindOf(failure)).isEqualTo(FailureKind.PERMANENT);
    assertThat(ruled.kindOf(failure)).isEqualTo(FailureKind.UNEXPECTED);
  }

  @Test
  void noRuleTalksAwayADoubt() {
    Classifier optimist = new Classifier(List.of(link -> Optional.of(FailureKind.TRANSIENT)));

    assertThat(
            optimist.kindOf(new TransientException("retry", new InDoubtException("charge", null))))
        .isEqualTo(FailureKind.IN_DOUBT);
  }

  @Test
  void aParsersIoExceptionIsNotANetworkError() {
    assertThat(builtIn.kindOfDecoding(new EOFException())).isEqualTo(FailureKind.UNDECODABLE);
    assertThat(builtIn.kindOfDecoding(new SocketTimeoutException()))
        .isEqualTo(FailureKind.TRANSIENT);
  }
}
