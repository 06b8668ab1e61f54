/**
 * Settings as plain records, bound from the consumer service's YAML file or from Spring's {@code
 * backstop.*} properties. A null setting keeps the builder's default.
 */
@NullMarked
package dev.backstop.settings;

import org.jspecify.annotations.NullMarked;
