package dev.backstop.service;

import dev.backstop.spi.Setting;
import dev.backstop.spi.SettingSection;
import dev.backstop.spi.SettingType;
import dev.backstop.spi.SettingValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads YAML nodes as the definitions of the settings describe. What cannot be read is noted and
 * left out, and reading goes on.
 */
final class YamlBinder {
  private static final int MAX_VALUES = 100_000;

  private final Map<String, String> environment;
  private final FileErrors errors;
  private int values;

  YamlBinder(Map<String, String> environment, FileErrors errors) {
    this.environment = environment;
    this.errors = errors;
  }

  @Nullable Object bind(Node node, SettingType type, String key) {
    count();
    try {
      if (!node.getTag().startsWith(Tag.PREFIX)) {
        throw new IllegalArgumentException("a value that starts with ! needs quotes");
      }
      if (node.getTag().equals(Tag.NULL)) {
        throw new IllegalArgumentException("has no value; give it one, or remove the line");
      }
      if (type instanceof SettingType.Scalar scalar) {
        return value(node, scalar.type());
      } else if (type instanceof SettingType.Nested nested) {
        return section(node, nested.section(), key);
      } else if (type instanceof SettingType.ByName byName) {
        return map(node, byName.each(), key);
      }
      return list(node, key);
    } catch (IllegalArgumentException e) {
      errors.unreadable(key, line(node), String.valueOf(e.getMessage()));
      return null;
    }
  }

  private @Nullable Object value(Node node, Class<?> type) {
    if (!(node instanceof ScalarNode scalar)) {
      throw new IllegalArgumentException("expected a single value, not a list or further keys");
    }
    String text = EnvironmentVariables.substitute(scalar.getValue(), environment);
    // ${NAME:-} is how a file leaves a setting to its default.
    return text.isEmpty() && !scalar.getValue().isEmpty() ? null : ScalarText.parse(text, type);
  }

  /** A list of texts, or one text with commas, which is all that a variable can hold. */
  private List<String> list(Node node, String key) {
    List<String> items = new ArrayList<>();
    if (node instanceof SequenceNode sequence) {
      for (Node item : sequence.getValue()) {
        if (bind(item, new SettingType.Scalar(String.class), key) instanceof String text) {
          items.add(text);
        }
      }
    } else if (node instanceof MappingNode) {
      throw new IllegalArgumentException("expected a list, such as [a, b]");
    } else if (value(node, String.class) instanceof String text) {
      Arrays.stream(text.split(",")).map(String::strip).forEach(items::add);
    }
    return items;
  }

  private Map<String, Object> map(Node node, SettingType valueType, String key) {
    Map<String, Object> map = new LinkedHashMap<>();
    entries(node, key)
        .forEach(
            (name, entry) -> {
              Object value = bind(entry.getValueNode(), valueType, child(key, name));
              if (value != null) {
                map.put(name, value);
              }
            });
    return map;
  }

  private SettingValues section(Node node, SettingSection section, String key) {
    Map<String, Object> bound = new HashMap<>();
    entries(node, key)
        .forEach(
            (name, entry) -> {
              Setting<?> setting = section.byKey().get(name);
              if (setting != null) {
                Object value = bind(entry.getValueNode(), setting.type(), child(key, name));
                if (value != null) {
                  bound.put(name, value);
                }
              } else if (!(key.isEmpty() && name.startsWith("x-"))) {
                unknown(key, name, line(entry.getKeyNode()), section.byKey());
              }
            });
    return SettingValues.of(bound);
  }

  private void unknown(String key, String name, int line, Map<String, Setting<?>> known) {
    Optional<String> meant = KeySpelling.closest(name, known.keySet());
    Optional<String> section =
        known.values().stream()
            .filter(
                other ->
                    other.type() instanceof SettingType.Nested nested
                        && nested.section().byKey().containsKey(name))
            .map(Setting::key)
            .findFirst();
    section
        .map(other -> other + "." + name)
        .or(() -> meant)
        .ifPresent(other -> errors.excuse(child(key, other)));
    String hint =
        section
            .map(other -> "it belongs under " + other)
            .or(() -> meant.map(other -> "did you mean " + other + "?"))
            .orElse("the keys here are " + String.join(", ", known.keySet()));
    // "password:secret", without its space, is one key.
    errors.unknown(
        child(key, name.replaceAll("(?s)([:=]).+", "$1...")), line, "unknown key; " + hint);
  }

  /** A mapping's entries, with those that {@code <<} merges in. */
  private Map<String, NodeTuple> entries(Node node, String key) {
    Map<String, NodeTuple> entries = entries(node, key, new ArrayList<>());
    entries.forEach((name, entry) -> errors.locate(child(key, name), line(entry.getKeyNode())));
    return entries;
  }

  private Map<String, NodeTuple> entries(Node node, String key, List<Node> merging) {
    if (!(node instanceof MappingNode mapping)) {
      throw new IllegalArgumentException("expected indented lines of key: value");
    }
    if (merging.contains(node)) {
      throw new IllegalArgumentException("merges itself; remove the <<");
    }
    merging.add(node);
    Map<String, NodeTuple> own = new LinkedHashMap<>();
    Map<String, NodeTuple> merged = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      count();
      if (!(entry.getKeyNode() instanceof ScalarNode name)) {
        throw new IllegalArgumentException("a key must be a name");
      }
      if (name.getTag().equals(Tag.MERGE)) {
        Node from = entry.getValueNode();
        for (Node other :
            from instanceof SequenceNode several ? several.getValue() : List.of(from)) {
          entries(other, key, merging).forEach(merged::putIfAbsent);
        }
        continue;
      }
      NodeTuple first = own.putIfAbsent(name.getValue(), entry);
      if (first != null) {
        errors.unknown(
            child(key, name.getValue()),
            line(name),
            "is already set on line %d; remove one".formatted(line(first.getKeyNode())));
      }
    }
    merging.remove(node);
    merged.forEach(own::putIfAbsent);
    return own;
  }

  /** Aliases can make a small file stand for an enormous one. */
  private void count() {
    if (++values > MAX_VALUES) {
      throw errors.fatal(0, "the file holds more than 100,000 values, counting each alias in full");
    }
  }

  private static String child(String key, String name) {
    return key.isEmpty() ? name : key + "." + name;
  }

  private static int line(Node node) {
    return YamlFile.line(node.getStartMark());
  }
}
