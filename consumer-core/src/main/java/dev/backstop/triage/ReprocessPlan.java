package dev.backstop.triage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reprocess would read.
 *
 * @param id what to {@link Operator#confirm}
 * @param records about how many the range holds now, of all keys
 * @param version of the application that would run them; null if the instances give none
 * @param cautions what it may not reach, in whole sentences
 */
public record ReprocessPlan(
    long id, long records, @Nullable String version, List<String> cautions) {}
