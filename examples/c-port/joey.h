/* The surface API that `joey fuzz --lib` calls. This header is joey's, not JoeyLib's own. */
#ifndef JOEY_H
#define JOEY_H

#include <stdbool.h>
#include <stdint.h>

/* Define JL_API yourself to import the calls from a DLL, or to link them statically. */
#ifndef JL_API
#if defined _WIN32 || defined __CYGWIN__
#define JL_API __declspec(dllexport)
#elif defined __GNUC__
#define JL_API __attribute__((visibility("default")))
#else
#define JL_API
#endif
#endif

#define JL_SURFACE_WIDTH 320
#define JL_SURFACE_HEIGHT 200
#define JL_SURFACE_BYTES_PER_ROW 160
#define JL_SURFACE_PIXELS_SIZE 32000
#define JL_SURFACE_PALETTE_COUNT 16
#define JL_SURFACE_COLORS_PER_PALETTE 16
#define JL_SURFACE_PALETTE_ENTRIES 256

#ifdef __cplusplus
extern "C" {
#endif

typedef struct jlSurfaceT jlSurfaceT;
typedef struct { uint32_t codegenBytes; uint16_t maxSurfaces; uint32_t audioBytes; } jlConfigT;

/* These four are enough to start testing. */
JL_API jlSurfaceT *jlSurfaceCreate(void);
JL_API void jlSurfaceDestroy(jlSurfaceT *s);
JL_API void jlSurfacePasteIndexed(jlSurfaceT *dst, int16_t x, int16_t y, uint16_t w, uint16_t h,
    const uint8_t *src, uint16_t srcStride, bool doubleWide);
JL_API void jlSurfaceSnapIndexed(const jlSurfaceT *src, int16_t x, int16_t y, uint16_t w,
    uint16_t h, uint8_t *dst, uint16_t dstStride, bool doubleWide);

JL_API bool jlInit(const jlConfigT *config);
JL_API void jlShutdown(void);
JL_API const char *jlLastError(void);
JL_API jlSurfaceT *jlStageGet(void);
JL_API void jlStagePresent(void);
JL_API void jlWaitVBL(void);
JL_API void jlPaletteSet(jlSurfaceT *s, uint8_t palette, const uint16_t *colors16);
JL_API void jlPaletteGet(const jlSurfaceT *s, uint8_t palette, uint16_t *out16);
JL_API void jlScbSet(jlSurfaceT *s, uint16_t line, uint8_t palette);
JL_API void jlScbSetRange(jlSurfaceT *s, uint16_t firstLine, uint16_t lastLine, uint8_t palette);
JL_API uint8_t jlScbGet(const jlSurfaceT *s, uint16_t line);
JL_API uint8_t jlSamplePixel(const jlSurfaceT *s, int16_t x, int16_t y);
JL_API void jlDrawPixel(jlSurfaceT *s, int16_t x, int16_t y, uint8_t color);
JL_API void jlFillRect(jlSurfaceT *s, int16_t x, int16_t y, uint16_t w, uint16_t h, uint8_t color);
JL_API void jlSurfaceClear(jlSurfaceT *s, uint8_t color);
JL_API void jlSurfaceCopy(jlSurfaceT *dst, const jlSurfaceT *src);
JL_API void jlSurfaceCopyRect(jlSurfaceT *dst, const jlSurfaceT *src, int16_t x, int16_t y,
    uint16_t w, uint16_t h);
JL_API bool jlSurfaceSaveFile(const jlSurfaceT *src, const char *path);
JL_API bool jlSurfaceLoadFile(jlSurfaceT *dst, const char *path);
JL_API uint32_t jlSurfaceHash(const jlSurfaceT *s);

/* Optional: the 64,000 $0RGB words on the screen now. With it, the display is tested too. */
JL_API void jlTestReadDisplay(uint16_t *out);

#ifdef __cplusplus
}
#endif

#endif
