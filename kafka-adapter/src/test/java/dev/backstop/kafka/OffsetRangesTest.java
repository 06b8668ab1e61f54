package dev.backstop.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.kafka.OffsetRanges.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetRangesTest {
  @Test
  void behavesLikeASetAndSurvivesItsMetadata() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<Range> ranges = new ArrayList<>();
      Set<Long> model = new TreeSet<>();
      for (int i = random.nextInt(15); i > 0; i--) {
        long start = random.nextInt(200);
        long end = start + random.nextInt(14) - 2;
        ranges.add(new Range(start, end));
        LongStream.range(start, end).forEach(model::add);
      }
      OffsetRanges set = OffsetRanges.of(ranges);

      assertThat(members(OffsetRanges.fromMetadata(set.toMetadata())))
          .as("seed %d", seed)
          .isEqualTo(model);
      assertThat(members(set.coarsened(3))).as("seed %d", seed).containsAll(model);
      assertThat(set.coarsened(3).ranges()).hasSizeLessThanOrEqualTo(3);
      model.removeIf(offset -> offset < 50 || offset >= 120);
      assertThat(members(set.within(50, 120))).as("seed %d", seed).isEqualTo(model);
    }
  }

  @Test
  void coarseningKeepsTheWidestGaps() {
    OffsetRanges set = OffsetRanges.fromMetadata("backstop-suspect:1-2,4-5,100-101,103-104");
    assertThat(set.coarsened(2).toMetadata()).isEqualTo("backstop-suspect:1-5,100-104");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "1-5",
        "bgAEAA==",
        "backstop-suspect:",
        "backstop-suspect:1-",
        "backstop-suspect:9-1",
        "backstop-suspect:1-99999999999999999999"
      })
  void metadataThatIsNotOursNamesNoOffsets(String metadata) {
    assertThat(OffsetRanges.fromMetadata(metadata).isEmpty()).isTrue();
  }

  private static Set<Long> members(OffsetRanges set) {
    return LongStream.range(0, 250).filter(set::contains).boxed().collect(Collectors.toSet());
  }
}
