using System;
using System.Runtime.InteropServices;

namespace Homing
{
    /// <summary>A copy of one of the library's lists. Its array is reused, and replaced only when
    /// the list outgrows it.</summary>
    public sealed class NativeList<T> where T : struct
    {
        internal delegate UIntPtr Copy(SafeHandle owner, IntPtr items, UIntPtr capacity, UIntPtr size);

        private readonly Copy copy;

        internal NativeList(Copy copy, int capacity)
        {
            this.copy = copy;
            Items = new T[capacity];
        }

        /// <summary>For bulk use, such as instanced drawing. The first Count are valid.</summary>
        public T[] Items { get; private set; }

        public int Count { get; private set; }

        /// <summary>Lets foreach run without allocating.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        internal void Clear() => Count = 0;

        internal void Refill(SafeHandle owner)
        {
            using (var pin = new Pin(Items))
            {
                Count = (int)copy(owner, pin.Address, (UIntPtr)Items.Length, Native.SizeOf<T>.Bytes);
            }
            if (Count > Items.Length)
            {
                Items = new T[Count * 2];
                Refill(owner);
            }
        }

        public struct Enumerator
        {
            private readonly NativeList<T> list;
            private int index;

            internal Enumerator(NativeList<T> list)
            {
                this.list = list;
                index = -1;
            }

            public T Current => list.Items[index];

            public bool MoveNext() => ++index < list.Count;
        }
    }
}
