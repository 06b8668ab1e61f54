package dev.backstop.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backstop.BackstopConsumer;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Decoder;
import java.lang.reflect.Method;
import java.util.Collection;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PlainSettingsTest {
  static Collection<Named<Object>> settings() {
    return PlainSettings.SECTION.byKey().values().stream()
        .map(setting -> Named.<Object>of(setting.key(), setting))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("settings")
  <V> void eachHasABuilderMethodAndADefaultThatPassesItsChecks(Setting<V> setting) {
    assertThat(ConsumerBuilder.class.getMethods())
        .extracting(Method::getName)
        .contains(setting.javaName());
    V value = setting.defaultValue();
    if (value != null) {
      assertThat(setting.checked(value)).isEqualTo(value);
    }
  }

  @Test
  void aRefusalNamesTheMethodTheValueAndTheRule() {
    ConsumerBuilder<String> consumer = BackstopConsumer.builder("ledger", Decoder.text());

    assertThatThrownBy(() -> consumer.maxInFlight(0))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("maxInFlight (0) must be at least 1");
    assertThatThrownBy(() -> consumer.set(Setting.of("concurrency", Integer.class, ""), 0))
        .hasMessageContaining("not one of a consumer's plain settings");
  }
}
