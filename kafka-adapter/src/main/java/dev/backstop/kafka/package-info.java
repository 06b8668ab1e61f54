/** Reads from and sends to Apache Kafka. Start at {@link dev.backstop.kafka.KafkaSource}. */
@NullMarked
package dev.backstop.kafka;

import org.jspecify.annotations.NullMarked;
