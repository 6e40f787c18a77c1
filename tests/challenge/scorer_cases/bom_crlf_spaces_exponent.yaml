note: BOM, CRLF, a space in the file name and exponent notation all work.
files:
  predictions.csv: "\uFEFFAudiofilename,Starttime,Endtime\r\nR4 x.wav,1e1,1.1e1\r\nR4 x.wav,20,21\r\n"
  reference/A/R4 x.csv: "Audiofilename,Starttime,Endtime,Q\r\nR4 x.wav,1,1.5,POS\r\nR4 x.wav,2,2.5,POS\r\nR4 x.wav,3,3.5,POS\r\nR4 x.wav,4,4.5,POS\r\nR4 x.wav,5,5.5,POS\r\nR4 x.wav,10,11,POS\r\nR4 x.wav,20,21,POS\r\
    \nR4 x.wav,30,31,POS\r\n"
official:
  status: ok
  per_file:
    R4 x.wav: {TP: 2, FP: 0, FN: 1, precision: 1.0, recall: 0.6666666666666666, f-measure: 0.8}
  per_subset:
    A: {TP: 2, FP: 0, FN: 1, precision: 1.0, recall: 0.6666666666666666, f-measure: 0.8}
  overall: {precision: 1.0, recall: 0.6666666666666666, fmeasure (percentage): 80.0}
