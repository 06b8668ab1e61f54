package dev.backstop.internal.intake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.internal.common.QueuedBytes;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InFlightTest {
  private final InFlight inFlight =
      new InFlight(3, 100, new QueuedBytes(100, System::nanoTime), System::nanoTime);
  private final AtomicInteger announced = new AtomicInteger();

  @ParameterizedTest
  @CsvSource({"2, 37, true", "1, 38, false", "3, 3, false", "1, 100, false", "1, 5000, false"})
  void eitherLimitStopsIntakeAndRoomIsAnnouncedOnceItIsBack(int count, long bytes, boolean room) {
    inFlight.onRoom(announced::incrementAndGet);
    inFlight.add(count, bytes);
    assertThat(inFlight.hasRoom()).isEqualTo(room);

    inFlight.remove(bytes / count);

    assertThat(inFlight.hasRoom()).isTrue();
    assertThat(announced).hasValue(room ? 0 : 1);
  }
}
