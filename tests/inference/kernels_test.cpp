#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/randn.h>
#include <gtest/gtest.h>

#include "inference/device.h"
#include "inference/layers/attention.h"
#include "inference/layers/inferring.h"

namespace restage::inference {
namespace {

class Kernels : public testing::Test {
 protected:
  at::Tensor random(at::IntArrayRef shape) { return at::randn(shape, generator_); }

  static double errorOf(const at::Tensor& ours, const at::Tensor& exact) {
    return ((ours.to(at::kFloat) - exact).norm() / exact.norm()).item<double>();
  }

  static Linear layerOf(const at::Tensor& weight, Precision precision) {
    return {Weights("test", {{"weight", weight}}, precision), weight.size(1), weight.size(0), Bias::without};
  }

 private:
  Inferring inferring_;
  at::Generator generator_ = at::detail::createCPUGenerator(5);
};

TEST_F(Kernels, AttentionInBf16MatchesFp32AtAnyLength) {
  for (const auto& [queries, keys, width] :
       {std::array{97, 129, 32}, {1, 257, 96}, {300, 700, 128}, {40, 30, 64}}) {
    const at::Tensor q = (random({2, queries, 3 * width}) * 3).to(at::kBFloat16);
    const at::Tensor k = random({2, keys, 3 * width}).to(at::kBFloat16),
                     v = random(k.sizes()).to(at::kBFloat16);
    const at::Tensor exact = attend(q.to(at::kFloat), k.to(at::kFloat), v.to(at::kFloat), 3, false);
    EXPECT_LT(errorOf(attend(q, k, v, 3, false), exact), 0.02) << keys;
    k[0][keys - 1][0] = NAN;
    EXPECT_TRUE(attend(q, k, v, 3, false).isnan().any().item<bool>());
  }
}

TEST_F(Kernels, FusedActivationsMatchLibtorchs) {
  const Linear same = layerOf(at::eye(64), Precision::fp32);
  const at::Tensor x = at::cat({random({50, 64}) * 4, random({2, 64}) * 1e4}).to(same.weight.device());
  for (const Activation activation : {Activation::tanhGelu, Activation::sigmoidGelu, Activation::silu}) {
    const at::Tensor exact = activated(x.clone(), activation);
    EXPECT_TRUE((FeedForward{same, same, activation}(x).allclose(exact, 1e-5, 1e-5)));
    EXPECT_TRUE((FeedForward{same, same, activation, same}(x).allclose(exact * x, 1e-5, 1e-4)));
  }
}

TEST_F(Kernels, FixedPointProductsMatchFp32AtAnySizeAndCannotOverflow) {
  if (!usesFixedPoint()) GTEST_SKIP() << describeDevice();
  for (const auto& [tokens, in, out] : {std::array{64, 32, 16}, {67, 1040, 144}, {301, 2560, 2064}}) {
    const at::Tensor weight = random({out, in}).to(at::kBFloat16), x = random({tokens, in});
    const Linear layer = layerOf(weight, Precision::automatic);
    x.select(1, 5).mul_(100);
    x[0].copy_(weight[0]).mul_(-1e9);
    x[1].zero_();
    const at::Tensor exact = x.mm(weight.to(at::kFloat).t()), ours = layer(x);
    EXPECT_LT(errorOf(ours[0], exact[0]), 1e-3) << in;
    EXPECT_LT(errorOf(ours.slice(0, 1), exact.slice(0, 1)), 1e-3) << in;
    EXPECT_FALSE(ours.equal(layerOf(weight, Precision::fp32)(x)));
    x[3][20] = NAN;
    EXPECT_TRUE(layer(x)[3].isnan().all().item<bool>());
  }
}

TEST_F(Kernels, FixedPointConvolutionsMatchFp32) {
  if (!usesFixedPoint()) GTEST_SKIP() << describeDevice();
  for (const ConvShape& shape : {ConvShape{32, 48},
                                 {.in = 64, .out = 16, .repeatsBorder = true},
                                 {.in = 48, .out = 32, .side = 1, .padding = 0}}) {
    const std::map<std::string, at::Tensor> tensors{
        {"weight", random({shape.out, shape.in, shape.side, shape.side})}, {"bias", random({shape.out})}};
    const at::Tensor map = random({9, 13, shape.in});
    const auto in = [&](Precision precision) {
      return Conv(Weights("test", tensors, precision), shape)(map);
    };
    EXPECT_LT(errorOf(in(Precision::automatic), in(Precision::fp32)), 5e-4) << shape.in;
  }
}

TEST_F(Kernels, FixedPointAttentionMatchesFp32AtAnyLength) {
  if (!usesFixedPoint()) GTEST_SKIP() << describeDevice();
  for (const auto& [queries, keys, width] : {std::array{97, 129, 32}, {64, 257, 96}, {300, 700, 128}}) {
    const at::Tensor q = random({2, queries, 3 * width}) * 3, k = random({2, keys, 3 * width}),
                     v = random(k.sizes());
    EXPECT_LT(errorOf(attend(q, k, v, 3, true), attend(q, k, v, 3, false)), 1e-3) << keys;
    k[0][keys - 1][0] = NAN;
    EXPECT_TRUE(attend(q, k, v, 3, true).isnan().any().item<bool>());
  }
}

TEST_F(Kernels, Int8CopesWithOutlyingChannelsAndKeepsNaN) {
  if (usesGpu()) GTEST_SKIP() << describeDevice();
  const at::Tensor weight = random({1040, 384}), x = random({70, 384});
  x.select(1, 5).mul_(100);
  const Linear layer = layerOf(weight, Precision::int8);
  EXPECT_LT(errorOf(layer(x), x.mm(weight.t())), 0.015);
  EXPECT_TRUE(layer.quantises());
  EXPECT_TRUE(layer.loaded()(x).equal(layer(x)));
  x[3][200] = NAN;
  EXPECT_TRUE(layer(x)[3].isnan().all().item<bool>());
}

TEST_F(Kernels, ALayerThatInt8WouldHarmStaysExact) {
  if (usesGpu()) GTEST_SKIP() << describeDevice();
  // The layer ignores a channel that is large enough to drown all others in the rounding.
  const at::Tensor weight = random({256, 256}), x = random({70, 256});
  weight.select(1, 5).zero_();
  x.select(1, 5).mul_(3000);
  const Linear layer = layerOf(weight, Precision::int8);
  EXPECT_LT(errorOf(layer.loaded()(x), x.mm(weight.t())), 0.01);
  EXPECT_FALSE(layer.quantises());
  EXPECT_LT(errorOf(layerOf(weight, Precision::automatic)(x), x.mm(weight.t())), 0.01);
}

}  // namespace
}  // namespace restage::inference
