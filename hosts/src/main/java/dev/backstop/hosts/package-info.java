/**
 * What {@code bin/hosts} runs. A host is an application that uses Backstop's jars with its own
 * versions of their libraries.
 */
@NullMarked
package dev.backstop.hosts;

import org.jspecify.annotations.NullMarked;
