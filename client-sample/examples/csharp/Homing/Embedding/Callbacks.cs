using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Homing
{
    /// <summary>Lets C call a game's delegates. An exception must not cross C, so it is kept until
    /// the library has returned.</summary>
    internal sealed class Callbacks : IDisposable
    {
        private const int MostSweeps = 256;

        // Unity's IL2CPP gives C only static methods, and only those with an attribute of this name.
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) { }
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void NativeSweep(IntPtr context, IntPtr sweeps, UIntPtr count);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int NativeAllowShot(IntPtr context, ref FireOrder order);

        private static readonly NativeSweep KeptSweep = OnSweep;
        private static readonly NativeAllowShot KeptAllowShot = OnAllowShot;

        private readonly SweepFunction sweep;
        private readonly Func<FireOrder, bool> allowShot;
        private readonly Sweep[] sweeps = new Sweep[MostSweeps];
        private readonly byte[] bytes = new byte[MostSweeps * (int)Native.SizeOf<Sweep>.Bytes];
        private GCHandle self;
        private ExceptionDispatchInfo thrown;

        public Callbacks(SweepFunction sweep, Func<FireOrder, bool> allowShot)
        {
            this.sweep = sweep;
            this.allowShot = allowShot;
            self = GCHandle.Alloc(this, GCHandleType.Weak);
        }

        public IntPtr Context => GCHandle.ToIntPtr(self);

        public IntPtr SweepPointer =>
            sweep == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(KeptSweep);

        public IntPtr AllowShotPointer =>
            allowShot == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(KeptAllowShot);

        /// <summary>Throws the first exception of a delegate since the last call.</summary>
        public void Rethrow()
        {
            ExceptionDispatchInfo first = thrown;
            thrown = null;
            first?.Throw();
        }

        public void Dispose()
        {
            if (self.IsAllocated)
            {
                self.Free();
            }
        }

        [MonoPInvokeCallback(typeof(NativeSweep))]
        private static void OnSweep(IntPtr context, IntPtr given, UIntPtr count)
        {
            var owner = (Callbacks)GCHandle.FromIntPtr(context).Target;
            int size = (int)count * (int)Native.SizeOf<Sweep>.Bytes;
            try
            {
                using (var pin = new Pin(owner.sweeps))
                {
                    owner.Copy(given, pin.Address, size);
                    owner.sweep(owner.sweeps, (int)count);
                    owner.Copy(pin.Address, given, size);
                }
            }
            catch (Exception error)
            {
                owner.Keep(error);
            }
        }

        [MonoPInvokeCallback(typeof(NativeAllowShot))]
        private static int OnAllowShot(IntPtr context, ref FireOrder order)
        {
            var owner = (Callbacks)GCHandle.FromIntPtr(context).Target;
            try
            {
                return owner.allowShot(order) ? 1 : 0;
            }
            catch (Exception error)
            {
                owner.Keep(error);
                return 0;
            }
        }

        private void Keep(Exception error) => thrown = thrown ?? ExceptionDispatchInfo.Capture(error);

        // Without `unsafe`, .NET Standard 2.0 copies only between an address and an array.
        private void Copy(IntPtr from, IntPtr to, int size)
        {
            Marshal.Copy(from, bytes, 0, size);
            Marshal.Copy(bytes, 0, to, size);
        }
    }
}
