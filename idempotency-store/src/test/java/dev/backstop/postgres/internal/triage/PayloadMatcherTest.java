package dev.backstop.postgres.internal.triage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PayloadMatcherTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          customer.id=c55  | {"customer":{"id":"c55"}}              | true
          customer.id=c55  | {"customer":{"id":"c555"}}             | false
          customer.id=c55  | {"old":{"customer":{"id":"c55"}}}      | false
          id=c55           | {"customer":{"id":"c55"}}              | false
          id="c55"         | {"id":"c55"}                           | true
          id=a=b.c         | {"id":"a=b.c"}                         | true
          id=              | {"id":""}                              | true
          name=é           | {"name":"\\u00e9"}                     | true
          a\\.b=1           | {"a.b":1}                              | true
          cents=100        | {"cents":100.00}                       | true
          cents=100        | {"cents":"100"}                        | true
          id=9007199254740993 | {"id":9007199254740992}             | false
          id=x             | {"id":1e999999999}                     | false
          paid=null        | {"paid":null}                          | true
          paid=null        | {}                                     | false
          lines.sku=A      | {"lines":[{"sku":"B"},{"sku":"A"}]}    | true
          lines.0.sku=A    | {"lines":[{"sku":"B"},{"sku":"A"}]}    | false
          lines.1.sku=A    | {"lines":[{"sku":"B"},{"sku":"A"}]}    | true
          tags=new         | {"tags":["old","new"]}                 | true
          id=1             | {"id":1                                | false
          id=1             | {"id":1} and more                      | false
          id=1             | id=1                                   | false
          """)
  void aPayloadMatchesByItsField(String condition, String payload, boolean matches) {
    assertThat(new PayloadMatcher(List.of(condition)).matchesPayload(payload.getBytes(UTF_8)))
        .isEqualTo(matches);
  }

  @Test
  void everyConditionMustHoldAndAViewMayBeCutShort() {
    PayloadMatcher matcher = new PayloadMatcher(List.of("a=1", "b=x"));

    assertThat(matcher.matchesPayload("{\"a\":1}".getBytes(UTF_8))).isFalse();
    assertThat(matcher.matchesPayload(new byte[] {0, 0, 0, 0, 7, -1})).isFalse();
    assertThat(matcher.matchesPayload(null)).isFalse();
    assertThat(matcher.matchesView("{\"a\": 1, \"b\": \"x\", \"c\": \"lo…")).isTrue();
    assertThat(matcher.matchesView("{\"a\": 1, \"b\": \"x…")).isFalse();
  }
}
