//! Vector instructions, chosen at run time.
//!
//! Hot loops are plain Rust over short arrays, compiled twice: for any processor, and for x86-64 with AVX2.

/// A set of instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instructions {
    #[cfg(target_arch = "x86_64")]
    avx2: bool,
}

impl Instructions {
    #[cfg(test)]
    pub const PORTABLE: Self = Instructions {
        #[cfg(target_arch = "x86_64")]
        avx2: false,
    };

    pub fn best() -> Self {
        Instructions {
            #[cfg(target_arch = "x86_64")]
            avx2: is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("popcnt"),
        }
    }

    /// Runs `work`. Only what is inlined into it gains, so mark it and its callees `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.call(
            work,
            (),
            #[inline(always)]
            |work, ()| work(),
        )
    }

    /// As [`Self::run`], with two arguments that stay in registers. It is a real call, so `work` may recurse.
    #[inline(always)]
    pub fn call<A, B, R>(self, a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[inline(never)]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn with_avx2<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
                work(a, b)
            }
            // SAFETY: the field is set only by `best`, which has found these features on the processor.
            #[allow(unsafe_code)]
            return unsafe { with_avx2(a, b, work) };
        }
        #[inline(never)]
        fn portable<A, B, R>(a: A, b: B, work: impl FnOnce(A, B) -> R) -> R {
            work(a, b)
        }
        portable(a, b, work)
    }
}
