/** What Kafka's clients load by reflection, and so must be public. Not API. */
@NullMarked
package dev.backstop.kafka.internal;

import org.jspecify.annotations.NullMarked;
