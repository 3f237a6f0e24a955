package io.tapline.format.schema;

import com.google.protobuf.AnyProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import io.tapline.config.SettingsException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Links Protobuf files to those that they import. Each must come after its imports. */
final class ProtobufFiles {
  private final Map<String, FileDescriptor> files = new HashMap<>();

  /** Starts with Google's own, which a registry does not list as references. */
  ProtobufFiles() {
    Stream.of(
            TimestampProto.getDescriptor(),
            DurationProto.getDescriptor(),
            WrappersProto.getDescriptor(),
            StructProto.getDescriptor(),
            AnyProto.getDescriptor(),
            DescriptorProtos.getDescriptor())
        .forEach(file -> files.put(file.getName(), file));
  }

  /** The schema of a descriptor set, whose last file is the one that protoc was given. */
  static ProtobufSchema ofSet(byte[] bytes, @Nullable String message) {
    ProtobufFiles linker = new ProtobufFiles();
    List<FileDescriptor> linked = new ArrayList<>();
    try {
      for (FileDescriptorProto file : FileDescriptorSet.parseFrom(bytes).getFileList()) {
        linked.add(linker.add(file.getName(), file));
      }
    } catch (InvalidProtocolBufferException | DescriptorValidationException _) {
      linked.clear();
    }
    if (linked.isEmpty() || linked.getLast().getMessageTypes().isEmpty()) {
      throw new SettingsException(
          "input.schema is no descriptor set; make one with protoc --include_imports -o FILE");
    }
    if (message == null) {
      return new ProtobufSchema(linked.getLast(), onlyRoot(linked.getLast()));
    }
    Descriptor chosen =
        linked.reversed().stream()
            .flatMap(file -> file.getMessageTypes().stream())
            .filter(type -> type.getFullName().equals(message) || type.getName().equals(message))
            .findFirst()
            .orElseThrow(
                () -> new SettingsException("input.message names no message of input.schema"));
    return new ProtobufSchema(chosen.getFile(), chosen);
  }

  /** The one message that is no part of another; null if there are several. */
  private static @Nullable Descriptor onlyRoot(FileDescriptor file) {
    List<Descriptor> roots = new ArrayList<>(file.getMessageTypes());
    for (Descriptor type : file.getMessageTypes()) {
      for (FieldDescriptor field : type.getFields()) {
        if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
            && !field.getMessageType().equals(type)) {
          roots.remove(field.getMessageType());
        }
      }
    }
    return roots.size() == 1 ? roots.getFirst() : null;
  }

  /** A type from an import that is not known becomes one with no fields. */
  FileDescriptor add(String name, FileDescriptorProto file) throws DescriptorValidationException {
    FileDescriptor[] imports =
        file.getDependencyList().stream()
            .map(files::get)
            .filter(Objects::nonNull)
            .toArray(FileDescriptor[]::new);
    FileDescriptor linked =
        FileDescriptor.buildFrom(file.toBuilder().setName(name).build(), imports, true);
    files.put(name, linked);
    return linked;
  }
}
