// Derived from ai-edge-litert 2.4.1 (Apache-2.0) by schemas/tflite_schema.py. Do not edit.
// clang-format off
// NOLINTBEGIN
using enum FieldForm;
using enum ElementType;
constexpr Field kCustomQuantizationFields[] = {{"custom", 0, Vector, Uint8}};
constexpr Field kBlockwiseQuantizationFields[] = {{"scales", 0, Scalar, Int32}, {"zero_points", 1, Scalar, Int32}, {"block_size", 2, Scalar, Int32}, {"block_shape", 3, Vector, Int32}};
constexpr Field kMultiAxisQuantizationFields[] = {{"scales", 0, Scalar, Int32}, {"zero_points", 1, Scalar, Int32}, {"block_size", 2, Scalar, Int32}, {"quantized_dimensions", 3, Vector, Int32}};
constexpr Field kQuantizationParametersFields[] = {{"min", 0, Vector, Float32}, {"max", 1, Vector, Float32}, {"scale", 2, Vector, Float32}, {"zero_point", 3, Vector, Int64}, {"details_type", 4, Scalar, Uint8}, {"details", 5, Union, Undefined, 0}, {"quantized_dimension", 6, Scalar, Int32}};
constexpr Field kInt32VectorFields[] = {{"values", 0, Vector, Int32}};
constexpr Field kUint16VectorFields[] = {{"values", 0, Vector, Uint16}};
constexpr Field kUint8VectorFields[] = {{"values", 0, Vector, Uint8}};
constexpr Field kDimensionMetadataFields[] = {{"format", 0, Scalar, Int8}, {"dense_size", 1, Scalar, Int32}, {"array_segments_type", 2, Scalar, Uint8}, {"array_segments", 3, Union, Undefined, 1}, {"array_indices_type", 4, Scalar, Uint8}, {"array_indices", 5, Union, Undefined, 1}};
constexpr Field kSparsityParametersFields[] = {{"traversal_order", 0, Vector, Int32}, {"block_map", 1, Vector, Int32}, {"dim_metadata", 2, Children, Undefined, 7}};
constexpr Field kVariantSubTypeFields[] = {{"shape", 0, Vector, Int32}, {"type", 1, Scalar, Int8}, {"has_rank", 2, Scalar, Bool}};
constexpr Field kTensorFields[] = {{"shape", 0, Vector, Int32}, {"type", 1, Scalar, Int8}, {"buffer", 2, Scalar, Uint32}, {"name", 3, Text, Uint8}, {"quantization", 4, Child, Undefined, 3}, {"is_variable", 5, Scalar, Bool}, {"sparsity", 6, Child, Undefined, 8}, {"shape_signature", 7, Vector, Int32}, {"has_rank", 8, Scalar, Bool}, {"variant_tensors", 9, Children, Undefined, 9}, {"external_buffer", 10, Scalar, Uint32}, {"index", kNoSlot, Scalar, Uint32}, {"unnamed", kNoSlot, Scalar, Bool}};
constexpr Field kStablehloGatherOptionsFields[] = {{"offset_dims", 0, Vector, Int64}, {"collapsed_slice_dims", 1, Vector, Int64}, {"start_index_map", 2, Vector, Int64}, {"index_vector_dim", 3, Scalar, Int64}, {"slice_sizes", 4, Vector, Int64}, {"indices_are_sorted", 5, Scalar, Bool}};
constexpr Field kStablehloTransposeOptionsFields[] = {{"permutation", 0, Vector, Int64}};
constexpr Field kStablehloDotGeneralOptionsFields[] = {{"lhs_batching_dimensions", 0, Vector, Int64}, {"rhs_batching_dimensions", 1, Vector, Int64}, {"lhs_contracting_dimensions", 2, Vector, Int64}, {"rhs_contracting_dimensions", 3, Vector, Int64}, {"precision_config", 4, Vector, Uint32}};
constexpr Field kStablehloReduceWindowOptionsFields[] = {{"window_dimensions", 0, Vector, Int64}, {"window_strides", 1, Vector, Int64}, {"base_dilations", 2, Vector, Int64}, {"window_dilations", 3, Vector, Int64}, {"padding", 4, Vector, Int64}, {"body_subgraph_index", 5, Scalar, Int32}};
constexpr Field kStablehloWhileOptionsFields[] = {{"cond_subgraph_index", 0, Scalar, Int32}, {"body_subgraph_index", 1, Scalar, Int32}};
constexpr Field kStablehloSortOptionsFields[] = {{"dimension", 0, Scalar, Int64}, {"is_stable", 1, Scalar, Bool}, {"comparator_subgraph_index", 2, Scalar, Int32}};
constexpr Field kStablehloConcatenateOptionsFields[] = {{"dimension", 0, Scalar, Int64}};
constexpr Field kStablehloBroadcastInDimOptionsFields[] = {{"broadcast_dimensions", 0, Vector, Int64}};
constexpr Field kStablehloCompareOptionsFields[] = {{"comparison_direction", 0, Scalar, Uint32}, {"compare_type", 1, Scalar, Uint32}};
constexpr Field kStablehloDynamicSliceOptionsFields[] = {{"slice_sizes", 0, Vector, Int64}};
constexpr Field kStablehloPadOptionsFields[] = {{"edge_padding_low", 0, Vector, Int64}, {"edge_padding_high", 1, Vector, Int64}, {"interior_padding", 2, Vector, Int64}};
constexpr Field kStablehloIotaOptionsFields[] = {{"iota_dimension", 0, Scalar, Int64}};
constexpr Field kStablehloCustomCallOptionsFields[] = {{"call_target_name", 0, Text, Uint8}, {"has_side_effect", 1, Scalar, Bool}, {"backend_config", 2, Text, Uint8}, {"api_version", 3, Scalar, Int32}, {"called_computations", 4, Vector, Int32}, {"custom_attributes", 5, Vector, Uint8}};
constexpr Field kStablehloReduceOptionsFields[] = {{"dimensions", 0, Vector, Int64}, {"body_subgraph_index", 1, Scalar, Int32}};
constexpr Field kStablehloSliceOptionsFields[] = {{"start_indices", 0, Vector, Int64}, {"limit_indices", 1, Vector, Int64}, {"strides", 2, Vector, Int64}};
constexpr Field kStablehloConvolutionOptionsFields[] = {{"window_strides", 0, Vector, Int64}, {"padding", 1, Vector, Int64}, {"lhs_dilation", 2, Vector, Int64}, {"rhs_dilation", 3, Vector, Int64}, {"window_reversal", 4, Vector, Bool}, {"input_batch_dimension", 5, Scalar, Int64}, {"input_feature_dimension", 6, Scalar, Int64}, {"input_spatial_dimensions", 7, Vector, Int64}, {"kernel_input_feature_dimension", 8, Scalar, Int64}, {"kernel_output_feature_dimension", 9, Scalar, Int64}, {"kernel_spatial_dimensions", 10, Vector, Int64}, {"output_batch_dimension", 11, Scalar, Int64}, {"output_feature_dimension", 12, Scalar, Int64}, {"output_spatial_dimensions", 13, Vector, Int64}, {"feature_group_count", 14, Scalar, Int64}, {"batch_group_count", 15, Scalar, Int64}, {"precision_config", 16, Vector, Uint32}};
constexpr Field kStablehloScatterOptionsFields[] = {{"indices_are_sorted", 0, Scalar, Bool}, {"update_window_dims", 1, Vector, Int64}, {"inserted_window_dims", 2, Vector, Int64}, {"scatter_dims_to_operand_dims", 3, Vector, Int64}, {"index_vector_dim", 4, Scalar, Int64}, {"unique_indices", 5, Scalar, Bool}, {"update_computation_subgraph_index", 6, Scalar, Int32}};
constexpr Field kStablehloCaseOptionsFields[] = {{"branch_subgraph_indices", 0, Vector, Int32}};
constexpr Field kStablehloRngBitGeneratorOptionsFields[] = {{"algorithm", 0, Scalar, Int8}};
constexpr Field kConv2DOptionsFields[] = {{"padding", 0, Scalar, Int8, 0, 0, "SAME VALID"}, {"stride_w", 1, Scalar, Int32}, {"stride_h", 2, Scalar, Int32}, {"fused_activation_function", 3, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"dilation_w_factor", 4, Scalar, Int32, 0, 1}, {"dilation_h_factor", 5, Scalar, Int32, 0, 1}, {"quantized_bias_type", 6, Scalar, Int8}};
constexpr Field kConv3DOptionsFields[] = {{"padding", 0, Scalar, Int8, 0, 0, "SAME VALID"}, {"stride_d", 1, Scalar, Int32}, {"stride_w", 2, Scalar, Int32}, {"stride_h", 3, Scalar, Int32}, {"fused_activation_function", 4, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"dilation_d_factor", 5, Scalar, Int32, 0, 1}, {"dilation_w_factor", 6, Scalar, Int32, 0, 1}, {"dilation_h_factor", 7, Scalar, Int32, 0, 1}};
constexpr Field kPool2DOptionsFields[] = {{"padding", 0, Scalar, Int8, 0, 0, "SAME VALID"}, {"stride_w", 1, Scalar, Int32}, {"stride_h", 2, Scalar, Int32}, {"filter_width", 3, Scalar, Int32}, {"filter_height", 4, Scalar, Int32}, {"fused_activation_function", 5, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}};
constexpr Field kDepthwiseConv2DOptionsFields[] = {{"padding", 0, Scalar, Int8, 0, 0, "SAME VALID"}, {"stride_w", 1, Scalar, Int32}, {"stride_h", 2, Scalar, Int32}, {"depth_multiplier", 3, Scalar, Int32}, {"fused_activation_function", 4, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"dilation_w_factor", 5, Scalar, Int32, 0, 1}, {"dilation_h_factor", 6, Scalar, Int32, 0, 1}};
constexpr Field kConcatEmbeddingsOptionsFields[] = {{"num_channels", 0, Scalar, Int32}, {"num_columns_per_channel", 1, Vector, Int32}, {"embedding_dim_per_channel", 2, Vector, Int32}};
constexpr Field kLSHProjectionOptionsFields[] = {{"type", 0, Scalar, Int8}};
constexpr Field kSVDFOptionsFields[] = {{"rank", 0, Scalar, Int32}, {"fused_activation_function", 1, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"asymmetric_quantize_inputs", 2, Scalar, Bool}};
constexpr Field kRNNOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"asymmetric_quantize_inputs", 1, Scalar, Bool}};
constexpr Field kSequenceRNNOptionsFields[] = {{"time_major", 0, Scalar, Bool}, {"fused_activation_function", 1, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"asymmetric_quantize_inputs", 2, Scalar, Bool}};
constexpr Field kBidirectionalSequenceRNNOptionsFields[] = {{"time_major", 0, Scalar, Bool}, {"fused_activation_function", 1, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"merge_outputs", 2, Scalar, Bool}, {"asymmetric_quantize_inputs", 3, Scalar, Bool}};
constexpr Field kFullyConnectedOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"weights_format", 1, Scalar, Int8}, {"keep_num_dims", 2, Scalar, Bool}, {"asymmetric_quantize_inputs", 3, Scalar, Bool}, {"quantized_bias_type", 4, Scalar, Int8}, {"quant_spec", 5, Vector, Uint8}};
constexpr Field kSoftmaxOptionsFields[] = {{"beta", 0, Scalar, Float32}};
constexpr Field kConcatenationOptionsFields[] = {{"axis", 0, Scalar, Int32}, {"fused_activation_function", 1, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}};
constexpr Field kAddOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"pot_scale_int16", 1, Scalar, Bool, 0, 1}};
constexpr Field kMulOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}};
constexpr Field kL2NormOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}};
constexpr Field kLocalResponseNormalizationOptionsFields[] = {{"radius", 0, Scalar, Int32}, {"bias", 1, Scalar, Float32}, {"alpha", 2, Scalar, Float32}, {"beta", 3, Scalar, Float32}};
constexpr Field kLSTMOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"cell_clip", 1, Scalar, Float32}, {"proj_clip", 2, Scalar, Float32}, {"kernel_type", 3, Scalar, Int8}, {"asymmetric_quantize_inputs", 4, Scalar, Bool}};
constexpr Field kUnidirectionalSequenceLSTMOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"cell_clip", 1, Scalar, Float32}, {"proj_clip", 2, Scalar, Float32}, {"time_major", 3, Scalar, Bool}, {"asymmetric_quantize_inputs", 4, Scalar, Bool}, {"diagonal_recurrent_tensors", 5, Scalar, Bool}};
constexpr Field kBidirectionalSequenceLSTMOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"cell_clip", 1, Scalar, Float32}, {"proj_clip", 2, Scalar, Float32}, {"merge_outputs", 3, Scalar, Bool}, {"time_major", 4, Scalar, Bool, 0, 1}, {"asymmetric_quantize_inputs", 5, Scalar, Bool}};
constexpr Field kResizeBilinearOptionsFields[] = {{"align_corners", 2, Scalar, Bool}, {"half_pixel_centers", 3, Scalar, Bool}};
constexpr Field kResizeNearestNeighborOptionsFields[] = {{"align_corners", 0, Scalar, Bool}, {"half_pixel_centers", 1, Scalar, Bool}};
constexpr Field kCallOptionsFields[] = {{"subgraph", 0, Scalar, Uint32}};
constexpr Field kReshapeOptionsFields[] = {{"new_shape", 0, Vector, Int32}};
constexpr Field kSkipGramOptionsFields[] = {{"ngram_size", 0, Scalar, Int32}, {"max_skip_size", 1, Scalar, Int32}, {"include_all_ngrams", 2, Scalar, Bool}};
constexpr Field kSpaceToDepthOptionsFields[] = {{"block_size", 0, Scalar, Int32}};
constexpr Field kDepthToSpaceOptionsFields[] = {{"block_size", 0, Scalar, Int32}};
constexpr Field kSubOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"pot_scale_int16", 1, Scalar, Bool, 0, 1}};
constexpr Field kDivOptionsFields[] = {{"fused_activation_function", 0, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}};
constexpr Field kEmbeddingLookupSparseOptionsFields[] = {{"combiner", 0, Scalar, Int8}};
constexpr Field kGatherOptionsFields[] = {{"axis", 0, Scalar, Int32}, {"batch_dims", 1, Scalar, Int32}};
constexpr Field kReducerOptionsFields[] = {{"keep_dims", 0, Scalar, Bool}};
constexpr Field kSqueezeOptionsFields[] = {{"squeeze_dims", 0, Vector, Int32}};
constexpr Field kSplitOptionsFields[] = {{"num_splits", 0, Scalar, Int32}};
constexpr Field kSplitVOptionsFields[] = {{"num_splits", 0, Scalar, Int32}};
constexpr Field kStridedSliceOptionsFields[] = {{"begin_mask", 0, Scalar, Int32}, {"end_mask", 1, Scalar, Int32}, {"ellipsis_mask", 2, Scalar, Int32}, {"new_axis_mask", 3, Scalar, Int32}, {"shrink_axis_mask", 4, Scalar, Int32}, {"offset", 5, Scalar, Bool}};
constexpr Field kCastOptionsFields[] = {{"in_data_type", 0, Scalar, Int8}, {"out_data_type", 1, Scalar, Int8}};
constexpr Field kArgMaxOptionsFields[] = {{"output_type", 0, Scalar, Int8}};
constexpr Field kArgMinOptionsFields[] = {{"output_type", 0, Scalar, Int8}};
constexpr Field kTransposeConvOptionsFields[] = {{"padding", 0, Scalar, Int8, 0, 0, "SAME VALID"}, {"stride_w", 1, Scalar, Int32}, {"stride_h", 2, Scalar, Int32}, {"fused_activation_function", 3, Scalar, Int8, 0, 0, "NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT"}, {"quantized_bias_type", 4, Scalar, Int8}};
constexpr Field kSparseToDenseOptionsFields[] = {{"validate_indices", 0, Scalar, Bool}};
constexpr Field kShapeOptionsFields[] = {{"out_type", 0, Scalar, Int8}};
constexpr Field kFakeQuantOptionsFields[] = {{"min", 0, Scalar, Float32}, {"max", 1, Scalar, Float32}, {"num_bits", 2, Scalar, Int32}, {"narrow_range", 3, Scalar, Bool}};
constexpr Field kPackOptionsFields[] = {{"values_count", 0, Scalar, Int32}, {"axis", 1, Scalar, Int32}};
constexpr Field kOneHotOptionsFields[] = {{"axis", 0, Scalar, Int32}};
constexpr Field kUnpackOptionsFields[] = {{"num", 0, Scalar, Int32}, {"axis", 1, Scalar, Int32}};
constexpr Field kLeakyReluOptionsFields[] = {{"alpha", 0, Scalar, Float32}};
constexpr Field kMirrorPadOptionsFields[] = {{"mode", 0, Scalar, Int8}};
constexpr Field kUniqueOptionsFields[] = {{"idx_out_type", 0, Scalar, Int8, 0, 2}};
constexpr Field kReverseSequenceOptionsFields[] = {{"seq_dim", 0, Scalar, Int32}, {"batch_dim", 1, Scalar, Int32}};
constexpr Field kIfOptionsFields[] = {{"then_subgraph_index", 0, Scalar, Int32}, {"else_subgraph_index", 1, Scalar, Int32}};
constexpr Field kCallOnceOptionsFields[] = {{"init_subgraph_index", 0, Scalar, Int32}};
constexpr Field kWhileOptionsFields[] = {{"cond_subgraph_index", 0, Scalar, Int32}, {"body_subgraph_index", 1, Scalar, Int32}};
constexpr Field kBatchMatMulOptionsFields[] = {{"adj_x", 0, Scalar, Bool}, {"adj_y", 1, Scalar, Bool}, {"asymmetric_quantize_inputs", 2, Scalar, Bool}};
constexpr Field kCumsumOptionsFields[] = {{"exclusive", 0, Scalar, Bool}, {"reverse", 1, Scalar, Bool}};
constexpr Field kHashtableOptionsFields[] = {{"table_id", 0, Scalar, Int32}, {"key_dtype", 1, Scalar, Int8}, {"value_dtype", 2, Scalar, Int8}};
constexpr Field kVarHandleOptionsFields[] = {{"container", 0, Text, Uint8}, {"shared_name", 1, Text, Uint8}};
constexpr Field kRandomOptionsFields[] = {{"seed", 0, Scalar, Int64}, {"seed2", 1, Scalar, Int64}};
constexpr Field kBucketizeOptionsFields[] = {{"boundaries", 0, Vector, Float32}};
constexpr Field kGeluOptionsFields[] = {{"approximate", 0, Scalar, Bool}};
constexpr Field kReduceWindowOptionsFields[] = {{"reduce_function", 0, Scalar, Int32}};
constexpr Field kOperatorCodeFields[] = {{"deprecated_builtin_code", 0, Scalar, Int8}, {"custom_code", 1, Text, Uint8}, {"version", 2, Scalar, Int32, 0, 1}, {"builtin_code", 3, Scalar, Int32}};
constexpr Field kStableHLOCompositeOptionsFields[] = {{"name", 0, Text, Uint8}, {"decomposition_subgraph_index", 1, Scalar, Int32}, {"composite_attributes", 2, Vector, Uint8}, {"composite_attributes_format", 3, Scalar, Int8}, {"version", 4, Scalar, Int32}};
constexpr Field kOperatorFields[] = {{"opcode_index", 0, Scalar, Uint32}, {"inputs", 1, Vector, Int32}, {"outputs", 2, Vector, Int32}, {"builtin_options_type", 3, Scalar, Uint8}, {"builtin_options", 4, Union, Undefined, 2}, {"custom_options", 5, Blob, Uint8}, {"custom_options_format", 6, Scalar, Int8}, {"mutating_variable_inputs", 7, Vector, Bool}, {"intermediates", 8, Vector, Int32}, {"large_custom_options_offset", 9, Scalar, Uint64}, {"large_custom_options_size", 10, Scalar, Uint64}, {"builtin_options2_type", 11, Scalar, Uint8}, {"builtin_options2", 12, Union, Undefined, 3}, {"debug_metadata_index", 13, Scalar, Int32, 0, -1}};
constexpr Field kSubGraphFields[] = {{"tensors", 0, Children, Undefined, 10}, {"inputs", 1, Vector, Int32}, {"outputs", 2, Vector, Int32}, {"operators", 3, Children, Undefined, 161}, {"name", 4, Text, Uint8}, {"debug_metadata_index", 5, Scalar, Int32, 0, -1}};
constexpr Field kBufferFields[] = {{"data", 0, Blob, Uint8}, {"offset", 1, Scalar, Uint64}, {"size", 2, Scalar, Uint64}, {"index", kNoSlot, Scalar, Uint32}};
constexpr Field kExternalBufferGroupFields[] = {{"name", 0, Text, Uint8}};
constexpr Field kExternalBufferFields[] = {{"id", 0, Scalar, Uint32}, {"group", 1, Scalar, Uint32}, {"offset", 2, Scalar, Uint64}, {"length", 3, Scalar, Uint64}, {"packing", 4, Text, Uint8}};
constexpr Field kMetadataFields[] = {{"name", 0, Text, Uint8}, {"buffer", 1, Scalar, Uint32}, {"layout", kNoSlot, Scalar, Uint64}};
constexpr Field kTensorMapFields[] = {{"name", 0, Text, Uint8}, {"tensor_index", 1, Scalar, Uint32}};
constexpr Field kSignatureDefFields[] = {{"inputs", 0, Children, Undefined, 167}, {"outputs", 1, Children, Undefined, 167}, {"signature_key", 2, Text, Uint8}, {"subgraph_index", 4, Scalar, Uint32}};
constexpr Field kModelFields[] = {{"version", 0, Scalar, Uint32}, {"operator_codes", 1, Children, Undefined, 158}, {"subgraphs", 2, Children, Undefined, 162}, {"description", 3, Text, Uint8}, {"buffers", 4, Children, Undefined, 163}, {"metadata_buffer", 5, Vector, Int32}, {"metadata", 6, Children, Undefined, 166}, {"signature_defs", 7, Children, Undefined, 168}, {"external_buffer_groups", 8, Children, Undefined, 164}, {"external_buffers", 9, Children, Undefined, 165}, {"layout", kNoSlot, Scalar, Uint64}, {"buffer_count", kNoSlot, Scalar, Uint32}, {"trailer", kNoSlot, Text, Uint8}, {"trailer_offset", kNoSlot, Scalar, Uint64}};
constexpr Table kTables[] = {
  {"CustomQuantization", 1, kCustomQuantizationFields},
  {"BlockwiseQuantization", 4, kBlockwiseQuantizationFields},
  {"MultiAxisQuantization", 4, kMultiAxisQuantizationFields},
  {"QuantizationParameters", 7, kQuantizationParametersFields},
  {"Int32Vector", 1, kInt32VectorFields},
  {"Uint16Vector", 1, kUint16VectorFields},
  {"Uint8Vector", 1, kUint8VectorFields},
  {"DimensionMetadata", 6, kDimensionMetadataFields},
  {"SparsityParameters", 3, kSparsityParametersFields},
  {"VariantSubType", 3, kVariantSubTypeFields},
  {"Tensor", 11, kTensorFields},
  {"StablehloGatherOptions", 6, kStablehloGatherOptionsFields},
  {"StablehloTransposeOptions", 1, kStablehloTransposeOptionsFields},
  {"StablehloDotGeneralOptions", 5, kStablehloDotGeneralOptionsFields},
  {"StablehloReduceWindowOptions", 6, kStablehloReduceWindowOptionsFields},
  {"StablehloWhileOptions", 2, kStablehloWhileOptionsFields},
  {"StablehloSortOptions", 3, kStablehloSortOptionsFields},
  {"StablehloConcatenateOptions", 1, kStablehloConcatenateOptionsFields},
  {"StablehloBroadcastInDimOptions", 1, kStablehloBroadcastInDimOptionsFields},
  {"StablehloCompareOptions", 2, kStablehloCompareOptionsFields},
  {"StablehloDynamicSliceOptions", 1, kStablehloDynamicSliceOptionsFields},
  {"StablehloPadOptions", 3, kStablehloPadOptionsFields},
  {"StablehloIotaOptions", 1, kStablehloIotaOptionsFields},
  {"StablehloCustomCallOptions", 6, kStablehloCustomCallOptionsFields},
  {"StablehloReduceOptions", 2, kStablehloReduceOptionsFields},
  {"StablehloSliceOptions", 3, kStablehloSliceOptionsFields},
  {"StablehloConvolutionOptions", 17, kStablehloConvolutionOptionsFields},
  {"StablehloScatterOptions", 7, kStablehloScatterOptionsFields},
  {"StablehloCaseOptions", 1, kStablehloCaseOptionsFields},
  {"StablehloRngBitGeneratorOptions", 1, kStablehloRngBitGeneratorOptionsFields},
  {"Conv2DOptions", 7, kConv2DOptionsFields},
  {"Conv3DOptions", 8, kConv3DOptionsFields},
  {"Pool2DOptions", 6, kPool2DOptionsFields},
  {"DepthwiseConv2DOptions", 7, kDepthwiseConv2DOptionsFields},
  {"ConcatEmbeddingsOptions", 3, kConcatEmbeddingsOptionsFields},
  {"LSHProjectionOptions", 1, kLSHProjectionOptionsFields},
  {"SVDFOptions", 3, kSVDFOptionsFields},
  {"RNNOptions", 2, kRNNOptionsFields},
  {"SequenceRNNOptions", 3, kSequenceRNNOptionsFields},
  {"BidirectionalSequenceRNNOptions", 4, kBidirectionalSequenceRNNOptionsFields},
  {"FullyConnectedOptions", 6, kFullyConnectedOptionsFields},
  {"SoftmaxOptions", 1, kSoftmaxOptionsFields},
  {"ConcatenationOptions", 2, kConcatenationOptionsFields},
  {"AddOptions", 2, kAddOptionsFields},
  {"MulOptions", 1, kMulOptionsFields},
  {"L2NormOptions", 1, kL2NormOptionsFields},
  {"LocalResponseNormalizationOptions", 4, kLocalResponseNormalizationOptionsFields},
  {"LSTMOptions", 5, kLSTMOptionsFields},
  {"UnidirectionalSequenceLSTMOptions", 6, kUnidirectionalSequenceLSTMOptionsFields},
  {"BidirectionalSequenceLSTMOptions", 6, kBidirectionalSequenceLSTMOptionsFields},
  {"ResizeBilinearOptions", 4, kResizeBilinearOptionsFields},
  {"ResizeNearestNeighborOptions", 2, kResizeNearestNeighborOptionsFields},
  {"CallOptions", 1, kCallOptionsFields},
  {"PadOptions", 0, {}},
  {"PadV2Options", 0, {}},
  {"ReshapeOptions", 1, kReshapeOptionsFields},
  {"SpaceToBatchNDOptions", 0, {}},
  {"BatchToSpaceNDOptions", 0, {}},
  {"SkipGramOptions", 3, kSkipGramOptionsFields},
  {"SpaceToDepthOptions", 1, kSpaceToDepthOptionsFields},
  {"DepthToSpaceOptions", 1, kDepthToSpaceOptionsFields},
  {"SubOptions", 2, kSubOptionsFields},
  {"DivOptions", 1, kDivOptionsFields},
  {"TopKV2Options", 0, {}},
  {"EmbeddingLookupSparseOptions", 1, kEmbeddingLookupSparseOptionsFields},
  {"GatherOptions", 2, kGatherOptionsFields},
  {"TransposeOptions", 0, {}},
  {"ExpOptions", 0, {}},
  {"CosOptions", 0, {}},
  {"ReducerOptions", 1, kReducerOptionsFields},
  {"SqueezeOptions", 1, kSqueezeOptionsFields},
  {"SplitOptions", 1, kSplitOptionsFields},
  {"SplitVOptions", 1, kSplitVOptionsFields},
  {"StridedSliceOptions", 6, kStridedSliceOptionsFields},
  {"LogSoftmaxOptions", 0, {}},
  {"CastOptions", 2, kCastOptionsFields},
  {"DequantizeOptions", 0, {}},
  {"MaximumMinimumOptions", 0, {}},
  {"TileOptions", 0, {}},
  {"ArgMaxOptions", 1, kArgMaxOptionsFields},
  {"ArgMinOptions", 1, kArgMinOptionsFields},
  {"GreaterOptions", 0, {}},
  {"GreaterEqualOptions", 0, {}},
  {"LessOptions", 0, {}},
  {"LessEqualOptions", 0, {}},
  {"NegOptions", 0, {}},
  {"SelectOptions", 0, {}},
  {"SliceOptions", 0, {}},
  {"TransposeConvOptions", 5, kTransposeConvOptionsFields},
  {"ExpandDimsOptions", 0, {}},
  {"SparseToDenseOptions", 1, kSparseToDenseOptionsFields},
  {"EqualOptions", 0, {}},
  {"NotEqualOptions", 0, {}},
  {"ShapeOptions", 1, kShapeOptionsFields},
  {"RankOptions", 0, {}},
  {"PowOptions", 0, {}},
  {"FakeQuantOptions", 4, kFakeQuantOptionsFields},
  {"PackOptions", 2, kPackOptionsFields},
  {"LogicalOrOptions", 0, {}},
  {"OneHotOptions", 1, kOneHotOptionsFields},
  {"AbsOptions", 0, {}},
  {"HardSwishOptions", 0, {}},
  {"LogicalAndOptions", 0, {}},
  {"LogicalNotOptions", 0, {}},
  {"UnpackOptions", 2, kUnpackOptionsFields},
  {"FloorDivOptions", 0, {}},
  {"SquareOptions", 0, {}},
  {"ZerosLikeOptions", 0, {}},
  {"FillOptions", 0, {}},
  {"FloorModOptions", 0, {}},
  {"RangeOptions", 0, {}},
  {"LeakyReluOptions", 1, kLeakyReluOptionsFields},
  {"SquaredDifferenceOptions", 0, {}},
  {"MirrorPadOptions", 1, kMirrorPadOptionsFields},
  {"UniqueOptions", 1, kUniqueOptionsFields},
  {"ReverseV2Options", 0, {}},
  {"AddNOptions", 0, {}},
  {"GatherNdOptions", 0, {}},
  {"WhereOptions", 0, {}},
  {"ReverseSequenceOptions", 2, kReverseSequenceOptionsFields},
  {"MatrixDiagOptions", 0, {}},
  {"QuantizeOptions", 0, {}},
  {"MatrixSetDiagOptions", 0, {}},
  {"IfOptions", 2, kIfOptionsFields},
  {"CallOnceOptions", 1, kCallOnceOptionsFields},
  {"WhileOptions", 2, kWhileOptionsFields},
  {"NonMaxSuppressionV4Options", 0, {}},
  {"NonMaxSuppressionV5Options", 0, {}},
  {"ScatterNdOptions", 0, {}},
  {"SelectV2Options", 0, {}},
  {"DensifyOptions", 0, {}},
  {"SegmentSumOptions", 0, {}},
  {"BatchMatMulOptions", 3, kBatchMatMulOptionsFields},
  {"CumsumOptions", 2, kCumsumOptionsFields},
  {"BroadcastToOptions", 0, {}},
  {"Rfft2dOptions", 0, {}},
  {"HashtableOptions", 3, kHashtableOptionsFields},
  {"HashtableFindOptions", 0, {}},
  {"HashtableImportOptions", 0, {}},
  {"HashtableSizeOptions", 0, {}},
  {"VarHandleOptions", 2, kVarHandleOptionsFields},
  {"ReadVariableOptions", 0, {}},
  {"AssignVariableOptions", 0, {}},
  {"RandomOptions", 2, kRandomOptionsFields},
  {"BucketizeOptions", 1, kBucketizeOptionsFields},
  {"GeluOptions", 1, kGeluOptionsFields},
  {"DynamicUpdateSliceOptions", 0, {}},
  {"UnsortedSegmentProdOptions", 0, {}},
  {"UnsortedSegmentMaxOptions", 0, {}},
  {"UnsortedSegmentSumOptions", 0, {}},
  {"ATan2Options", 0, {}},
  {"UnsortedSegmentMinOptions", 0, {}},
  {"SignOptions", 0, {}},
  {"BitcastOptions", 0, {}},
  {"BitwiseXorOptions", 0, {}},
  {"RightShiftOptions", 0, {}},
  {"DilateOptions", 0, {}},
  {"ReduceWindowOptions", 1, kReduceWindowOptionsFields},
  {"OperatorCode", 4, kOperatorCodeFields},
  {"StableHLOCompositeOptions", 5, kStableHLOCompositeOptionsFields},
  {"StablehloShiftLeftOptions", 0, {}},
  {"Operator", 14, kOperatorFields},
  {"SubGraph", 6, kSubGraphFields},
  {"Buffer", 3, kBufferFields},
  {"ExternalBufferGroup", 1, kExternalBufferGroupFields},
  {"ExternalBuffer", 5, kExternalBufferFields},
  {"Metadata", 2, kMetadataFields},
  {"TensorMap", 2, kTensorMapFields},
  {"SignatureDef", 5, kSignatureDefFields},
  {"Model", 10, kModelFields},
};
constexpr uint8_t kQuantizationDetailsMembers[] = {0, 1, 2};
constexpr uint8_t kSparseIndexVectorMembers[] = {4, 5, 6};
constexpr uint8_t kBuiltinOptionsMembers[] = {30, 33, 34, 35, 32, 36, 37, 40, 41, 42, 43, 45, 46, 47, 50, 52, 55, 58, 59, 64, 44, 53, 65, 57, 56, 66, 69, 61, 62, 70, 38, 73, 67, 63, 71, 74, 75, 76, 77, 79, 83, 85, 54, 81, 82, 84, 86, 87, 88, 90, 78, 89, 91, 92, 93, 95, 80, 96, 97, 98, 99, 102, 103, 104, 105, 106, 107, 108, 49, 39, 48, 109, 110, 51, 111, 112, 113, 100, 72, 114, 115, 116, 117, 68, 118, 94, 119, 120, 121, 122, 101, 123, 125, 60, 126, 127, 128, 129, 130, 131, 132, 133, 124, 134, 135, 31, 136, 137, 138, 139, 140, 141, 142, 143, 144, 145, 146, 147, 148, 151, 149, 150, 152, 153, 154, 155};
constexpr uint8_t kBuiltinOptions2Members[] = {17, 18, 25, 26, 23, 24, 27, 19, 20, 21, 22, 13, 14, 16, 15, 11, 12, 156, 29, 157, 159, 160, 28};
constexpr std::span<const uint8_t> kUnions[] = {kQuantizationDetailsMembers, kSparseIndexVectorMembers, kBuiltinOptionsMembers, kBuiltinOptions2Members};
constexpr Builtin kBuiltins[] = {
  {"ADD", 43, 6},
  {"AVERAGE_POOL_2D", 32, 3},
  {"CONCATENATION", 42, 7},
  {"CONV_2D", 30, 8},
  {"DEPTHWISE_CONV_2D", 33, 7},
  {"DEPTH_TO_SPACE", 60, 2},
  {"DEQUANTIZE", 76, 10},
  {"EMBEDDING_LOOKUP", -1, 6},
  {"FLOOR", -1, 1},
  {"FULLY_CONNECTED", 40, 17},
  {"HASHTABLE_LOOKUP", -1, 1},
  {"L2_NORMALIZATION", 45, 2},
  {"L2_POOL_2D", 32, 1},
  {"LOCAL_RESPONSE_NORMALIZATION", 46, 1},
  {"LOGISTIC", -1, 3},
  {"LSH_PROJECTION", 35, 1},
  {"LSTM", 47, 4},
  {"MAX_POOL_2D", 32, 3},
  {"MUL", 44, 8},
  {"RELU", -1, 3},
  {"RELU_N1_TO_1", -1, 1},
  {"RELU6", -1, 3},
  {"RESHAPE", 55, 1},
  {"RESIZE_BILINEAR", 50, 4},
  {"RNN", 37, 3},
  {"SOFTMAX", 41, 4},
  {"SPACE_TO_DEPTH", 59, 2},
  {"SVDF", 36, 4},
  {"TANH", -1, 3},
  {"CONCAT_EMBEDDINGS", 34, 0},
  {"SKIP_GRAM", 58, 1},
  {"CALL", 52, 0},
  {"CUSTOM", -1, 0},
  {"EMBEDDING_LOOKUP_SPARSE", 64, 1},
  {"PAD", 53, 6},
  {"UNIDIRECTIONAL_SEQUENCE_RNN", 38, 3},
  {"GATHER", 65, 8},
  {"BATCH_TO_SPACE_ND", 57, 4},
  {"SPACE_TO_BATCH_ND", 56, 4},
  {"TRANSPOSE", 66, 9},
  {"MEAN", 69, 3},
  {"SUB", 61, 5},
  {"DIV", 62, 2},
  {"SQUEEZE", 70, 2},
  {"UNIDIRECTIONAL_SEQUENCE_LSTM", 48, 4},
  {"STRIDED_SLICE", 73, 8},
  {"BIDIRECTIONAL_SEQUENCE_RNN", 39, 3},
  {"EXP", 67, 2},
  {"TOPK_V2", 63, 3},
  {"SPLIT", 71, 5},
  {"LOG_SOFTMAX", 74, 2},
  {"DELEGATE", -1, 0},
  {"BIDIRECTIONAL_SEQUENCE_LSTM", 49, 3},
  {"CAST", 75, 10},
  {"PRELU", -1, 1},
  {"MAXIMUM", 77, 4},
  {"ARG_MAX", 79, 3},
  {"MINIMUM", 77, 4},
  {"LESS", 83, 3},
  {"NEG", 85, 1},
  {"PADV2", 54, 6},
  {"GREATER", 81, 3},
  {"GREATER_EQUAL", 82, 3},
  {"LESS_EQUAL", 84, 2},
  {"SELECT", 86, 4},
  {"SLICE", 87, 8},
  {"SIN", -1, 2},
  {"TRANSPOSE_CONV", 88, 5},
  {"SPARSE_TO_DENSE", 90, 3},
  {"TILE", 78, 3},
  {"EXPAND_DIMS", 89, 1},
  {"EQUAL", 91, 5},
  {"NOT_EQUAL", 92, 4},
  {"LOG", -1, 2},
  {"SUM", 69, 2},
  {"SQRT", -1, 2},
  {"RSQRT", -1, 3},
  {"SHAPE", 93, 1},
  {"POW", 95, 1},
  {"ARG_MIN", 80, 3},
  {"FAKE_QUANT", 96, 2},
  {"REDUCE_PROD", 69, 2},
  {"REDUCE_MAX", 69, 3},
  {"PACK", 97, 5},
  {"LOGICAL_OR", 98, 1},
  {"ONE_HOT", 99, 1},
  {"LOGICAL_AND", 102, 1},
  {"LOGICAL_NOT", 103, 1},
  {"UNPACK", 104, 6},
  {"REDUCE_MIN", 69, 3},
  {"FLOOR_DIV", 105, 3},
  {"REDUCE_ANY", 69, 1},
  {"SQUARE", 106, 1},
  {"ZEROS_LIKE", 107, 1},
  {"FILL", 108, 5},
  {"FLOOR_MOD", 109, 2},
  {"RANGE", 110, 2},
  {"RESIZE_NEAREST_NEIGHBOR", 51, 4},
  {"LEAKY_RELU", 111, 2},
  {"SQUARED_DIFFERENCE", 112, 2},
  {"MIRROR_PAD", 113, 3},
  {"ABS", 100, 5},
  {"SPLIT_V", 72, 3},
  {"UNIQUE", 114, 1},
  {"CEIL", -1, 1},
  {"REVERSE_V2", 115, 4},
  {"ADD_N", 116, 1},
  {"GATHER_ND", 117, 6},
  {"COS", 68, 2},
  {"WHERE", 118, 2},
  {"RANK", 94, 1},
  {"ELU", -1, 1},
  {"REVERSE_SEQUENCE", 119, 1},
  {"MATRIX_DIAG", 120, 1},
  {"QUANTIZE", 121, 6},
  {"MATRIX_SET_DIAG", 122, 1},
  {"ROUND", -1, 1},
  {"HARD_SWISH", 101, 1},
  {"IF", 123, 1},
  {"WHILE", 125, 1},
  {"NON_MAX_SUPPRESSION_V4", 126, 1},
  {"NON_MAX_SUPPRESSION_V5", 127, 1},
  {"SCATTER_ND", 128, 1},
  {"SELECT_V2", 129, 2},
  {"DENSIFY", 130, 1},
  {"SEGMENT_SUM", 131, 1},
  {"BATCH_MATMUL", 132, 5},
  {"PLACEHOLDER_FOR_GREATER_OP_CODES", -1, 0},
  {"CUMSUM", 133, 1},
  {"CALL_ONCE", 124, 1},
  {"BROADCAST_TO", 134, 5},
  {"RFFT2D", 135, 1},
  {"CONV_3D", 31, 1},
  {"IMAG", -1, 1},
  {"REAL", -1, 1},
  {"COMPLEX_ABS", -1, 1},
  {"HASHTABLE", 136, 1},
  {"HASHTABLE_FIND", 137, 1},
  {"HASHTABLE_IMPORT", 138, 1},
  {"HASHTABLE_SIZE", 139, 1},
  {"REDUCE_ALL", 69, 1},
  {"CONV_3D_TRANSPOSE", 31, 1},
  {"VAR_HANDLE", 140, 1},
  {"READ_VARIABLE", 141, 1},
  {"ASSIGN_VARIABLE", 142, 1},
  {"BROADCAST_ARGS", -1, 1},
  {"RANDOM_STANDARD_NORMAL", 143, 1},
  {"BUCKETIZE", 144, 1},
  {"RANDOM_UNIFORM", 143, 1},
  {"MULTINOMIAL", 143, 1},
  {"GELU", 145, 3},
  {"DYNAMIC_UPDATE_SLICE", 146, 6},
  {"RELU_0_TO_1", -1, 1},
  {"UNSORTED_SEGMENT_PROD", 147, 1},
  {"UNSORTED_SEGMENT_MAX", 148, 1},
  {"UNSORTED_SEGMENT_SUM", 149, 1},
  {"ATAN2", 150, 1},
  {"UNSORTED_SEGMENT_MIN", 151, 1},
  {"SIGN", 152, 2},
  {"BITCAST", 153, 1},
  {"BITWISE_XOR", 154, 1},
  {"RIGHT_SHIFT", 155, 1},
  {"STABLEHLO_LOGISTIC", -1, 0},
  {"STABLEHLO_ADD", -1, 1},
  {"STABLEHLO_DIVIDE", -1, 0},
  {"STABLEHLO_MULTIPLY", -1, 1},
  {"STABLEHLO_MAXIMUM", -1, 1},
  {"STABLEHLO_RESHAPE", -1, 0},
  {"STABLEHLO_CLAMP", -1, 0},
  {"STABLEHLO_CONCATENATE", 17, 0},
  {"STABLEHLO_BROADCAST_IN_DIM", 18, 0},
  {"STABLEHLO_CONVOLUTION", 26, 0},
  {"STABLEHLO_SLICE", 25, 0},
  {"STABLEHLO_CUSTOM_CALL", 23, 0},
  {"STABLEHLO_REDUCE", 24, 0},
  {"STABLEHLO_ABS", -1, 0},
  {"STABLEHLO_AND", -1, 1},
  {"STABLEHLO_COSINE", -1, 0},
  {"STABLEHLO_EXPONENTIAL", -1, 0},
  {"STABLEHLO_FLOOR", -1, 0},
  {"STABLEHLO_LOG", -1, 0},
  {"STABLEHLO_MINIMUM", -1, 1},
  {"STABLEHLO_NEGATE", -1, 0},
  {"STABLEHLO_OR", -1, 0},
  {"STABLEHLO_POWER", -1, 0},
  {"STABLEHLO_REMAINDER", -1, 0},
  {"STABLEHLO_RSQRT", -1, 0},
  {"STABLEHLO_SELECT", -1, 0},
  {"STABLEHLO_SUBTRACT", -1, 0},
  {"STABLEHLO_TANH", -1, 0},
  {"STABLEHLO_SCATTER", 27, 1},
  {"STABLEHLO_COMPARE", 19, 0},
  {"STABLEHLO_CONVERT", -1, 0},
  {"STABLEHLO_DYNAMIC_SLICE", 20, 0},
  {"STABLEHLO_DYNAMIC_UPDATE_SLICE", -1, 0},
  {"STABLEHLO_PAD", 21, 1},
  {"STABLEHLO_IOTA", 22, 0},
  {"STABLEHLO_DOT_GENERAL", 13, 0},
  {"STABLEHLO_REDUCE_WINDOW", 14, 1},
  {"STABLEHLO_SORT", 16, 0},
  {"STABLEHLO_WHILE", 15, 0},
  {"STABLEHLO_GATHER", 11, 1},
  {"STABLEHLO_TRANSPOSE", 12, 0},
  {"DILATE", 156, 1},
  {"STABLEHLO_RNG_BIT_GENERATOR", 29, 1},
  {"REDUCE_WINDOW", 157, 1},
  {"STABLEHLO_COMPOSITE", 159, 1},
  {"STABLEHLO_SHIFT_LEFT", 160, 1},
  {"STABLEHLO_CBRT", -1, 0},
  {"STABLEHLO_CASE", 28, 1},
};
// NOLINTEND
