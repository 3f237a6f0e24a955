/** Avro, Protobuf and JSON Schema, from a schema registry or a local schema. */
package io.tapline.format.schema;
